# From the root of the repository: docker build -f deploy/image/Dockerfile -t warpside:0.2.0 .
FROM mambaorg/micromamba:2 AS build
USER root
COPY deploy/image/environment.yml /environment.yml
RUN micromamba create -y -p /tools -f /environment.yml
COPY . /source
RUN micromamba run -p /tools /source/deploy/image/build /build /out

FROM debian:12-slim
COPY --from=build /out /opt/warpside
# With NVIDIA's container runtime, this asks for the driver's compute libraries.
ENV NVIDIA_DRIVER_CAPABILITIES=compute
USER 65532:65532
EXPOSE 50051 50052 9464
ENTRYPOINT ["/opt/warpside/bin/warpside"]
CMD ["serve"]
