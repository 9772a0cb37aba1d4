package scenario

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"archlang/lang/syntax"
)

// ErrChanged says that a file is no longer what the drafts were made from.
var ErrChanged = errors.New("the file has changed since it was read")

// Append adds drafts to the end of a file that was read as original. It keeps every
// byte of it, and its encoding, line ends and mode. The file is replaced in one
// step, so that a kill leaves either the old one or the new.
func Append(path string, original []byte, drafts ...*Draft) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	addition, err := encodeLike(original, drafts)
	if err != nil {
		return err
	}
	if len(original)+len(addition) > syntax.MaxFileSize {
		return fmt.Errorf("%s would be larger than the limit of %d MiB", path, syntax.MaxFileSize>>20)
	}
	// A rename needs no right to write to the file, so ask for that right first.
	probe, err := os.OpenFile(target, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	current, err := os.ReadFile(target)
	if err = errors.Join(err, probe.Close()); err != nil {
		return err
	}
	if !bytes.Equal(current, original) {
		return fmt.Errorf("%s: %w", path, ErrChanged)
	}
	return atomic.WriteFile(target, bytes.NewReader(slices.Concat(original, addition)))
}

// encodeLike returns the bytes that continue a file with the drafts.
func encodeLike(original []byte, drafts []*Draft) ([]byte, error) {
	format := encoding.Nop
	switch {
	case bytes.HasPrefix(original, []byte{0xFF, 0xFE}):
		format = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(original, []byte{0xFE, 0xFF}):
		format = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	existing, err := format.NewDecoder().String(string(original))
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	if !strings.HasSuffix(existing, "\n") && !strings.HasSuffix(existing, "\r") {
		text.WriteString("\n")
	}
	for _, d := range drafts {
		text.WriteString("\n" + d.String() + "\n")
	}
	lineEnd := "\n"
	if strings.Count(existing, "\r\n")*2 > strings.Count(existing, "\n") {
		lineEnd = "\r\n"
	} else if strings.Contains(existing, "\r") && !strings.Contains(existing, "\n") {
		lineEnd = "\r"
	}
	return format.NewEncoder().Bytes([]byte(strings.ReplaceAll(text.String(), "\n", lineEnd)))
}
