package change

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"archlang/lang/load"
)

// Version is one side of a comparison. Close it to remove what was copied for it.
type Version struct {
	load.Tree
	// isDir marks a directory that the user named, whose layout may differ from the other side's.
	isDir bool
}

// Close removes a snapshot.
func (v Version) Close() {
	if v.Root != "" {
		_ = os.RemoveAll(v.Root) // it is a temporary directory
	}
}

// Open opens two versions, each a git ref or else a directory; "" is the working tree.
// A ref is read from the object store into a temporary directory, so neither the
// working tree nor the index is touched.
func Open(ctx context.Context, baseName, headName string) (base, head Version, err error) {
	if base, err = open(ctx, baseName); err != nil {
		return base, head, err
	}
	if head, err = open(ctx, headName); err != nil {
		base.Close()
	}
	return base, head, err
}

func open(ctx context.Context, name string) (Version, error) {
	if name == "" {
		return Version{}, nil
	}
	prefix, repoErr := git(ctx, "", "rev-parse", "--show-prefix")
	prefix = strings.TrimSuffix(prefix, "\n")
	if commit, err := git(ctx, "", "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}"); err == nil {
		return snapshot(ctx, strings.TrimSpace(commit), prefix)
	}
	if isDir(name) {
		// A copy of the whole repository is entered as far as the working directory is.
		if inside := filepath.Join(name, prefix); isDir(inside) {
			name = inside
		}
		return Version{load.Tree{Dir: name}, true}, nil
	}
	if repoErr != nil {
		return Version{}, fmt.Errorf("%q is not a directory, and cannot be read as a git ref: %w", name, repoErr)
	}
	if shallow, _ := git(ctx, "", "rev-parse", "--is-shallow-repository"); strings.TrimSpace(shallow) == "true" {
		return Version{}, fmt.Errorf("this is a shallow clone, and it lacks %q; fetch that with `git fetch`, or clone with full history "+
			"(fetch-depth: 0 on GitHub, GIT_DEPTH: 0 on GitLab)", name)
	}
	return Version{}, fmt.Errorf("%q is neither a git ref nor a directory", name)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func git(ctx context.Context, input string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Stdin = strings.NewReader(input)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git: %s", bytes.TrimSpace(exit.Stderr))
	}
	return string(out), err
}

// The modes of git's tree entries that are not plain files.
const (
	symlinkMode   = "120000"
	submoduleMode = "160000"
)

type entry struct{ mode, object, name string }

func snapshot(ctx context.Context, commit, prefix string) (Version, error) {
	listing, err := git(ctx, "", "ls-tree", "-r", "-z", "--full-tree", commit)
	if err != nil {
		return Version{}, err
	}
	var entries []entry
	var objects strings.Builder
	for line := range strings.SplitSeq(strings.TrimSuffix(listing, "\x00"), "\x00") {
		head, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(head)
		switch {
		case len(fields) != 3:
		case fields[0] == submoduleMode:
			entries = append(entries, entry{submoduleMode, "", name})
		case fields[0] == symlinkMode || load.IsSource(name) || path.Base(name) == load.ManifestName:
			entries = append(entries, entry{fields[0], fields[2], name})
			objects.WriteString(fields[2] + "\n")
		}
	}
	contents, err := git(ctx, objects.String(), "cat-file", "--batch")
	if err != nil {
		return Version{}, err
	}
	dir, err := os.MkdirTemp("", "archlang-")
	if err != nil {
		return Version{}, err
	}
	checkout := load.RealPath("./" + strings.Repeat("../", strings.Count(prefix, "/")))
	v := Version{Tree: load.Tree{Root: dir, Dir: filepath.Join(dir, prefix), Checkout: checkout}}
	if err = unpack(v.Tree, prefix, entries, bufio.NewReader(strings.NewReader(contents))); err != nil {
		v.Close()
		return Version{}, fmt.Errorf("commit %.12s cannot be read: %w", commit, err)
	}
	return v, nil
}

// unpack writes through an os.Root, so that no name or link in a commit leads out of the tree.
func unpack(tree load.Tree, prefix string, entries []entry, contents *bufio.Reader) (err error) {
	root, err := os.OpenRoot(tree.Root)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, root.Close()) }()
	for _, e := range entries {
		if err := root.MkdirAll(path.Dir(e.name), 0o700); err != nil {
			return err
		}
		if err := e.write(root, tree.Checkout, contents); err != nil {
			return fmt.Errorf("%s: %w", e.name, err)
		}
	}
	return root.MkdirAll(path.Clean(prefix), 0o700)
}

func (e entry) write(root *os.Root, checkout string, contents *bufio.Reader) error {
	if e.mode == submoduleMode { // its files are not in this repository, so the checked-out ones stand in
		return root.Symlink(filepath.Join(checkout, e.name), e.name)
	}
	var size int
	if _, err := fmt.Fscanf(contents, e.object+" blob %d\n", &size); err != nil {
		return errors.New("the repository lacks its contents")
	}
	data := make([]byte, size+1) // a line end follows each object
	if _, err := io.ReadFull(contents, data); err != nil {
		return err
	}
	if e.mode == symlinkMode {
		return root.Symlink(string(data[:size]), e.name)
	}
	return root.WriteFile(e.name, data[:size], 0o600)
}
