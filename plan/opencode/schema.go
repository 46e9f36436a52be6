package opencode

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"petgen/internal/text"
	"petgen/plan/jsonc"
)

// mismatch is a value that breaks a schema. Its cause names known keys, and never a value.
type mismatch struct {
	node  *jsonc.Node
	cause string
}

// schema checks a value, which its messages call subject. It returns nil for one that fits.
type schema func(subject string, n *jsonc.Node) *mismatch

// must returns the schema of the values that pass a test. A placeholder passes, since only OpenCode knows its value.
func must(be string, fits func(*jsonc.Node) bool) schema {
	return func(subject string, n *jsonc.Node) *mismatch {
		if n.Kind == jsonc.Placeholder || fits(n) {
			return nil
		}
		return &mismatch{n, subject + " must be " + be}
	}
}

var (
	anyString   = must("a string", func(n *jsonc.Node) bool { return n.Is(jsonc.String) })
	anyBoolean  = must("true or false", isBoolean)
	anyObject   = must("an object", func(n *jsonc.Node) bool { return n.Is(jsonc.Object) })
	anyNumber   = must("a number", func(n *jsonc.Node) bool { return !math.IsNaN(numberOf(n)) })
	positiveInt = must("a whole number above 0", func(n *jsonc.Node) bool { return isCount(n, 1<<53-1) })
	portNumber  = must("a port from 1 to 65535", func(n *jsonc.Node) bool { return isCount(n, math.MaxUint16) })
)

func isBoolean(n *jsonc.Node) bool { return isTrue(n) || isFalse(n) }

// numberOf returns NaN for what is not a number.
func numberOf(n *jsonc.Node) float64 {
	value, err := strconv.ParseFloat(n.Text, 64)
	if n.Kind != jsonc.Scalar || err != nil {
		return math.NaN()
	}
	return value
}

func isCount(n *jsonc.Node, most float64) bool {
	value := numberOf(n)
	return value >= 1 && value <= most && value == math.Trunc(value)
}

func oneOf(words ...string) schema {
	return must("one of "+strings.Join(words, ", "), func(n *jsonc.Node) bool {
		return n.Is(jsonc.String) && slices.Contains(words, n.Text)
	})
}

// matching compiles its pattern on use, so that commands that check nothing do not pay for it.
func matching(be, pattern string) schema {
	return must(be, func(n *jsonc.Node) bool { return n.Is(jsonc.String) && text.Regexp(pattern).MatchString(n.Text) })
}

func arrayOf(item schema) schema {
	return func(subject string, n *jsonc.Node) *mismatch {
		if n.Kind != jsonc.Array && n.Kind != jsonc.Placeholder {
			return &mismatch{n, subject + " must be an array"}
		}
		return item.each("each item of "+subject, n.Children)
	}
}

func mapOf(value schema) schema {
	return func(subject string, n *jsonc.Node) *mismatch {
		if n.Kind != jsonc.Object {
			return anyObject(subject, n)
		}
		return value.each("each value of "+subject, Members(n))
	}
}

func (s schema) each(subject string, nodes []*jsonc.Node) *mismatch {
	for _, n := range nodes {
		if wrong := s(subject, n); wrong != nil {
			return wrong
		}
	}
	return nil
}

// objectOr applies one schema to an object, and another to anything else.
func objectOr(forObject, forOthers schema) schema {
	return func(subject string, n *jsonc.Node) *mismatch {
		if n.Is(jsonc.Object) {
			return forObject(subject, n)
		}
		return forOthers(subject, n)
	}
}

// fields gives the schema of each known key of an object. OpenCode passes over the other keys.
type fields map[string]schema

func (f fields) with(more fields) fields {
	all := maps.Clone(f)
	maps.Copy(all, more)
	return all
}

func object(known fields, required ...string) schema {
	return func(subject string, n *jsonc.Node) *mismatch {
		if n.Kind != jsonc.Object {
			return anyObject(subject, n)
		}
		for _, key := range required {
			if n.Get(key) == nil {
				return &mismatch{n, fmt.Sprintf("%s must have %q", subject, key)}
			}
		}
		for _, member := range Members(n) {
			if check := known[member.Key]; check != nil {
				if wrong := check(strconv.Quote(member.Key), member); wrong != nil {
					return wrong
				}
			}
		}
		return nil
	}
}

// Members returns an object's members as OpenCode sees them: a repeated key has its first position and its last value.
// Anything but an object has none.
func Members(n *jsonc.Node) []*jsonc.Node {
	if !n.Is(jsonc.Object) {
		return nil
	}
	var members []*jsonc.Node
	positions := map[string]int{}
	for _, member := range n.Children {
		if i, repeated := positions[member.Key]; repeated {
			members[i] = member
			continue
		}
		positions[member.Key] = len(members)
		members = append(members, member)
	}
	return members
}

func hasAny(n *jsonc.Node, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return n.Get(key) != nil })
}
