export CGO_ENABLED ?= 0

# grpcnotrace leaves out gRPC's debug pages, which cost every prompt start-up time.
# Closer alignment of functions saves almost 1 MB of the 80 that an installation may take.
BUILD = -tags grpcnotrace -ldflags '-s -w -funcalign=16'
BIN = $(CURDIR)/bin
MODULES = . bench
FUZZTIME = 2m

.PHONY: build install demo screenshot test test-short race fuzz lint generate fit eval bench dist clean

build:
	sh tools/install.sh '$(BIN)' $(BUILD)

install:
	bin=$$(go env GOBIN); sh tools/install.sh "$${bin:-$$(go env GOPATH | cut -d: -f1)/bin}" $(BUILD)

demo: build
	@sh examples/demo/run.sh '$(BIN)'

screenshot: build
	sh examples/demo/screenshot.sh '$(BIN)' '$(CURDIR)/docs/view.png'

# Tests run built binaries, which go's cache of results does not track.
test:
	@set -e; for module in $(MODULES); do go test -C $$module -count=1 -timeout 40m ./...; done

# This leaves out the tests that run the built binaries or another program.
test-short:
	go test -short ./...

# Through GOFLAGS, the binaries that the tests build get the detector too. Nobody
# reads a probe's stderr, so the reports go to files.
race:
	rm -rf .build/race && mkdir -p .build/race
	CGO_ENABLED=1 GOFLAGS="$$(go env GOFLAGS) -race" GORACE='log_path=$(CURDIR)/.build/race/report atexit_sleep_ms=0' \
		go test -count=1 -p 1 -timeout 80m $(or $(ARGS),./...)
	! grep -r -A30 'DATA RACE' .build/race

fuzz:
	@set -e; git grep -Eo '^func Fuzz[A-Za-z]+' -- '*_test.go' | while IFS=': ' read -r file _ name; do \
		echo "$$file $$name"; go test -C "$$(dirname "$$file")" -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME); done

# golangci-lint caches findings by content, but with the paths of the checkout that it first saw. In a shared
# cache, it looks for `nolint` comments and marks of generated code in that checkout, which may be gone.
lint: export GOLANGCI_LINT_CACHE = $(CURDIR)/.build/golangci-lint
lint:
	@set -e; for module in $(MODULES); do (cd $$module; go mod tidy -diff; go vet ./...; golangci-lint run ./...); done
	cd tools && go vet ./... && golangci-lint run ./...
	go vet -tags fit ./host/fit
	GOOS=darwin go vet ./...
	buf lint
	buf breaking --against proto/image.binpb
	rm -rf .build/generated && buf generate -o .build/generated && diff -r -x '*.proto' .build/generated/proto/brainspike proto/brainspike
	actionlint
	shellcheck --severity=warning tools/*.sh plugins/internal/scriptenv/*.sh .ci/run
	ruff check --no-cache examples e2e/testdata && ruff format --no-cache --check examples/*.py e2e/testdata/*.py
	mypy --strict --cache-dir .build/mypy examples/*.py e2e/testdata/*.py
	oxlint --deny-warnings examples

generate:
	buf generate
	go generate ./...

fit:
	go run -tags fit ./host/fit $(ARGS)

eval: build
	go run -C bench ./eval -bin '$(BIN)' $(ARGS)

bench: build
	go run -C bench ./speed -bin '$(BIN)' $(ARGS)
	go run -C bench ./archive -bin '$(BIN)' $(ARCHIVE_ARGS)
	go run -C bench ./view -bin '$(BIN)' $(VIEW_ARGS)

dist:
	goreleaser release --snapshot --clean

clean:
	rm -rf bin dist .build
