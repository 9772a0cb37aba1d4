// Package cache keeps the results of packages that passed.
//
// An entry is written to a temporary file and renamed, so runs can share the cache.
// One that is damaged is a miss.
package cache

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"archlang/lang/load"
	"archlang/result"
)

const (
	// An entry is removed when it has not been used for keepFor. Uses are noted,
	// and old entries looked for, once in each period.
	keepFor = 14 * 24 * time.Hour
	period  = 24 * time.Hour

	trimMarker       = "trimmed"
	unfinishedPrefix = "new-"
)

// Cache is a directory of results. It is safe for concurrent use.
type Cache struct {
	dir    string
	binary string
	warn   func(error)
	ready  func() error
}

// Key names an entry.
type Key [sha256.Size]byte

// Dir returns where the entries live. They have a directory of their own, so that
// cleaning never touches anything else that is kept in $ARCHLANG_CACHE.
func Dir() (string, error) {
	if dir := os.Getenv("ARCHLANG_CACHE"); dir != "" {
		return filepath.Join(dir, "archlang-results"), nil
	}
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "archlang", "results"), err
}

// Open returns the user's cache. The first time that it fails, it tells warn.
func Open(warn func(error)) (*Cache, error) {
	dir, err := Dir()
	if err != nil {
		return nil, err
	}
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	binary, err := identify(executable)
	if err != nil {
		return nil, err
	}
	var once sync.Once
	c := &Cache{dir: dir, binary: binary, warn: func(err error) { once.Do(func() { warn(err) }) }}
	c.ready = sync.OnceValue(c.prepare)
	return c, nil
}

// Key returns the key of some sources, under settings that spell all else that the
// result depends on.
func (c *Cache) Key(sources *load.Sources, settings string) Key {
	return sources.Digest(c.binary, settings)
}

func (c *Cache) path(key Key) string { return filepath.Join(c.dir, hex.EncodeToString(key[:])) }

// Get returns a stored result, or nil.
func (c *Cache) Get(key Key) *result.Package {
	path := c.path(key)
	data, info, err := load.ReadRegular(path, math.MaxInt32)
	if err != nil {
		return nil // if the cache cannot be used at all, Put says so
	}
	p := decode(key, data)
	if p == nil {
		c.warn(errors.New("an entry is damaged, so its package is run again"))
		return nil
	}
	now := time.Now()
	if now.Sub(info.ModTime()) > period {
		_ = os.Chtimes(path, now, now) // at worst it is trimmed early
	}
	p.Cached = true
	return p
}

// Put stores a result.
func (c *Cache) Put(key Key, p *result.Package) {
	if err := c.put(key, p); err != nil {
		c.warn(fmt.Errorf("results cannot be stored: %w", err))
	}
}

func (c *Cache) put(key Key, p *result.Package) error {
	if err := c.ready(); err != nil {
		return err
	}
	entry, err := encode(key, p)
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(c.dir, unfinishedPrefix)
	if err != nil {
		return err
	}
	_, err = file.Write(entry)
	err = errors.Join(err, file.Close())
	if err == nil {
		err = os.Rename(file.Name(), c.path(key))
	}
	if err != nil {
		_ = os.Remove(file.Name()) // or the next trim does
	}
	return err
}

// prepare makes the directory, and trims it if that is due.
func (c *Cache) prepare() error {
	marker := filepath.Join(c.dir, trimMarker)
	info, err := os.Stat(marker)
	if err == nil && time.Since(info.ModTime()) < period {
		return nil
	}
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return err
	}
	entries, err := os.ReadDir(c.dir)
	for _, entry := range entries {
		if olderThan(entry, keepFor) {
			_ = os.Remove(filepath.Join(c.dir, entry.Name())) // another run may have been first
		}
	}
	return errors.Join(err, os.WriteFile(marker, []byte("\n"), 0o600))
}

// Clean removes every entry. It leaves the directory, and a file that is being written, to
// any run that is going on.
func Clean() error {
	dir, err := Dir()
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), unfinishedPrefix) && !olderThan(entry, time.Minute) {
			continue
		}
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
	}
	return err
}

func olderThan(entry fs.DirEntry, age time.Duration) bool {
	info, err := entry.Info()
	return err == nil && time.Since(info.ModTime()) > age
}
