module examples

go 1.19

require warpside v0.0.0

replace warpside => ../../clients/go
