package suite

import (
	"fmt"
	"hash/crc32"
	"regexp"

	"archlang/lang/load"
	"archlang/lang/model"
)

// Filter picks the tests to run.
type Filter struct {
	// Run and Skip match `Process/test name` or `#id`. Nil stands for no such flag.
	Run, Skip *regexp.Regexp
	// Shard counts from 0 to Shards - 1. Shards is 0 where the suite is not split.
	Shard, Shards int
}

func (f Filter) String() string {
	return fmt.Sprintf("%t %q %t %q %d/%d", f.Run != nil, spell(f.Run), f.Skip != nil, spell(f.Skip), f.Shard, f.Shards)
}

func spell(re *regexp.Regexp) string {
	if re == nil {
		return ""
	}
	return re.String()
}

// Matches reports whether a pattern matches a test's full name or its id.
func Matches(re *regexp.Regexp, t *model.Test) bool {
	return re.MatchString(t.FullName()) || t.ID != "" && re.MatchString(t.ID)
}

// Selection is the part of a package that a run is about.
type Selection struct {
	Processes []*model.Process
	Tests     []*model.Test
	// Whole is set if no test of those processes is left out.
	Whole bool
	// InOtherShards counts the tests that only the shard leaves out.
	InOtherShards int
}

// Select applies the filter, and the pattern that found the package.
func (f Filter) Select(at *load.Package, pkg *model.Package) Selection {
	// Dealing processes out in turn keeps shards even; the offset spreads small packages.
	offset, inShard := int(crc32.ChecksumIEEE([]byte(at.Path()))>>1), map[*model.Process]bool{}
	for i, p := range pkg.Processes {
		inShard[p] = f.Shards == 0 || (offset+i)%f.Shards == f.Shard
	}
	s, tested := Selection{Whole: true}, map[*model.Process]bool{}
	for _, t := range pkg.Tests {
		switch wanted := at.Selects(t.Span.Source.Name) && (f.Run == nil || Matches(f.Run, t)) && (f.Skip == nil || !Matches(f.Skip, t)); {
		case !inShard[t.Process] && wanted:
			s.InOtherShards++
		case !inShard[t.Process]:
		case wanted:
			s.Tests, tested[t.Process] = append(s.Tests, t), true
		default:
			s.Whole = false
		}
	}
	for _, p := range pkg.Processes {
		if inShard[p] && (s.Whole || tested[p]) {
			s.Processes = append(s.Processes, p)
		}
	}
	return s
}
