package archive

import (
	"bytes"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// maxUnpacked is far above any real conversation. It bounds what a damaged one can claim.
const maxUnpacked = 1 << 30

// The options are constant and valid, so neither constructor can fail.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20), zstd.WithLowerEncoderMem(true))
		return e
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxUnpacked))
		return d
	})
)

func pack(exchanges []Exchange) ([]byte, error) {
	data, err := json.Marshal(exchanges)
	return encoder().EncodeAll(data, nil), err
}

// unpackAt decodes only the exchange that begins at a line, if there is one. Each exchange
// starts with its line, and no text can look like that start, since its quotes are escaped.
func unpackAt(packed []byte, line int) (exchanges []Exchange, err error) {
	data, err := decoder().DecodeAll(packed, nil)
	if at := bytes.Index(data, fmt.Appendf(nil, `{"line":%d,`, line)); err == nil && at >= 0 {
		exchanges = make([]Exchange, 1)
		err = json.NewDecoder(bytes.NewReader(data[at:])).Decode(&exchanges[0])
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	return exchanges, nil
}

// unpack also finds damage that SQLite does not, since each frame has a checksum.
func unpack(packed []byte) (exchanges []Exchange, err error) {
	data, err := decoder().DecodeAll(packed, nil)
	if err == nil {
		err = json.Unmarshal(data, &exchanges)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	return exchanges, nil
}
