module warpside/client

go 1.19

require (
	google.golang.org/grpc v1.64.1
	google.golang.org/protobuf v1.33.0
	warpside v0.0.0
)

replace warpside => ../
