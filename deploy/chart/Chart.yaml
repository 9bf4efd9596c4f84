apiVersion: v2
name: warpside
description: Constant-time CSIDH group actions in batches, behind gRPC with mutual TLS
version: 0.2.0
appVersion: 0.2.0
kubeVersion: ">=1.27.0-0"  # for gRPC probes
