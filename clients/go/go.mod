module warpside

go 1.19
