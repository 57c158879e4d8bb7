export CGO_ENABLED = 0

# grpcnotrace leaves out gRPC's debug pages, which cost every prompt start-up time.
BUILD = -tags grpcnotrace -ldflags '-s -w'
BIN = $(CURDIR)/bin

.PHONY: build install demo test lint generate eval bench dist clean

build: ## every binary, into bin/
	GOBIN='$(BIN)' go install $(BUILD) ./...

install: ## every binary, into GOBIN or ~/go/bin
	go install $(BUILD) ./...

demo: build ## answer prompts from example layers, under a throwaway HOME
	@sh examples/demo/run.sh '$(BIN)'

test: ## tests run built binaries, which go's result cache does not track
	go test -count=1 -timeout 40m ./...
	cd bench && go test -count=1 ./...

generate: ## needs buf
	buf generate

eval: build ## relevance; needs the sets in ../shared/data/eval
	cd bench && go run ./eval -bin '$(BIN)' $(ARGS)

bench: build ## speed; needs jq, sqlite3 and ripgrep
	cd bench && go run ./speed -bin '$(BIN)' $(ARGS)

clean:
	rm -rf bin dist .build
