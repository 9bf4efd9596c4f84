# A thin front to the presets of CMakePresets.json.

PYTHON := .venv/bin/python
JOBS ?= $(shell nproc)
# Both build in build/. `release` makes machine code for the GPUs that are present, and `package` for all.
PRESET := release
test-all deb bundle bench: PRESET := package

.PHONY: go-stubs wheel deb test-deploy fuzz build packages demo test test-all test-slow sanitize lint format bundle bench plan clean everything
.NOTPARALLEL:

build:  ## build/bin/warpside; installs nothing
	cmake --preset $(PRESET)
	cmake --build --preset release --target warpside_cli

packages:
	scripts/install-packages build

demo: packages build
	scripts/demo build/bin/warpside

test: everything
	ctest --preset release -j$(JOBS)

test-all: test  ## adds the simulated GPU, the taint checks, every GPU's machine code, the wheel and Go
	ctest --preset long -j$(JOBS)

test-slow: everything  ## full exchanges in the larger fields on a simulated GPU
	ctest --preset slow

test-deploy: everything  ## the chart, the image, Prometheus and a long overload; needs micromamba
	scripts/install-packages deploy
	test -d build/tools || micromamba create -q -y -p "$(CURDIR)/build/tools" -c conda-forge \
	  kubernetes-helm kubernetes-server kubernetes-client etcd buf grpcurl
	PATH="$(CURDIR)/build/tools/bin:$$PATH" $(PYTHON) -B -m pytest tests/deploy $(OPTIONS)

fuzz: packages  ## make fuzz [SECONDS=600]
	scripts/install-packages sanitize
	cmake --preset fuzz
	cmake --build --preset fuzz
	for target in key_file requests set_file; do \
	  mkdir -p build/fuzz/corpus/$$target && build/fuzz/bin/fuzz_$$target -max_total_time=$(or $(SECONDS),60) \
	    -artifact_prefix=build/fuzz/ -dict=tests/fuzz/words.dict build/fuzz/corpus/$$target || exit; \
	done

sanitize: packages .venv/installed
	scripts/install-packages sanitize
	for preset in msan asan tsan; do \
	  cmake --preset $$preset && cmake --build --preset $$preset && ctest --preset $$preset -j$(JOBS) || exit; \
	done

lint: everything
	scripts/install-packages lint
	scripts/lint

format: .venv/installed $(addprefix clients/python/src/warpside/v1/,warpside_pb2.py chains_pb2.py)
	git ls-files '*.h' '*.c' '*.cpp' '*.cuh' '*.cu' '*.proto' | xargs clang-format -i
	$(PYTHON) -m ruff format

deb: packages build  ## build/warpside_VERSION_ARCHITECTURE.deb
	cmake --build --preset release --target kernel_costs
	cd build && cpack

wheel: .venv-wheel/installed  ## build/wheel/warpside-VERSION-py3-none-manylinux*.whl; make wheel [WARPSIDE_CUDA=ON]
	rm -rf build/wheel
	.venv-wheel/bin/pip wheel --no-deps --wheel-dir build/wheel/unrepaired \
	  --config-settings=cmake.define.WARPSIDE_FOR_OTHER_MACHINES=ON .
	PATH="$(CURDIR)/.venv-wheel/bin:$$PATH" auditwheel repair --wheel-dir build/wheel build/wheel/unrepaired/*.whl
	rm -r build/wheel/unrepaired

bundle: everything
	scripts/bundle build build/bundle

bench: everything .venv-bench/installed  ## make bench [OPTIONS='--only derive']
	scripts/install-packages bench go
	.venv-bench/bin/python -B bench/page.py build $(OPTIONS)

plan: packages .venv/installed  ## make plan SET=NAME [OPTIONS='--seed 2']
	$(if $(SET),,$(error name a file of params/sets: make plan SET=NAME))
	cmake --preset $(PRESET)
	cmake --build --preset release --target kernel_costs
	PYTHONPATH=params/tools $(PYTHON) params/planner/planner.py params/sets/$(SET).json $(OPTIONS)

clients/python/src/warpside/v1/%_pb2.py: proto/warpside/v1/%.proto
	protoc -I proto --python_out=clients/python/src --pyi_out=clients/python/src $<

go-stubs:  ## the generated code of clients/go/client, after a change in proto/
	scripts/install-packages go
	protoc -I proto --go_out=module=warpside:clients/go --go-grpc_out=module=warpside:clients/go proto/warpside/v1/*.proto

clean:
	rm -rf build

everything: packages .venv/installed
	cmake --preset $(PRESET)
	cmake --build --preset release

.venv/installed: requirements.txt
	python3 -m venv .venv
	$(PYTHON) -m pip install --quiet -r requirements.txt
	touch $@

# auditwheel needs a later patchelf than Debian 12 has.
.venv-wheel/installed:
	python3 -m venv .venv-wheel
	.venv-wheel/bin/pip install --quiet 'auditwheel>=6.4' 'patchelf>=0.14.5'
	touch $@

# highctidh's wheel is five times slower than its assembly, and is no baseline.
.venv-bench/installed: bench/requirements.txt
	python3 -m venv .venv-bench
	HIGHCTIDH_PORTABLE=0 .venv-bench/bin/pip install --quiet --no-cache-dir --no-binary highctidh -r $<
	touch $@
