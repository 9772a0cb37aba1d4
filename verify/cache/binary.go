package cache

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
)

// identify returns a text that differs between any two builds. That is Go's build ID, which ends in a hash of the
// binary, since reading it all takes longer than a small run does.
// A packager can blank the ID, and then it is all read.
func identify(binary string) (string, error) {
	file, err := os.Open(binary)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }() // it is only read

	const headSize = 32 << 10 // as far as `go tool buildid` looks
	head := make([]byte, headSize)
	length, _ := file.ReadAt(head, 0) // an error comes again below
	if id := buildID(head[:length]); id != "" {
		size, err := file.Seek(0, io.SeekEnd)
		return fmt.Sprint(id, size), err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

// buildID finds the four hashes that `go build` writes: in an ELF note, or else at the start of the code.
func buildID(head []byte) string {
	const hashes, length = 4, 4*20 + 3
	for _, marker := range []string{"Go\x00\x00", "\xff Go build ID: \""} {
		_, id, _ := bytes.Cut(head, []byte(marker))
		if len(id) >= length && bytes.Count(id[:length], []byte("/")) == hashes-1 {
			return string(id[:length])
		}
	}
	return ""
}
