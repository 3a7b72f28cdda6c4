package settings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// value is a part of the file, with the path of keys that leads to it.
type value struct {
	*yaml.Node
	path string
}

// reader checks one value and stores it.
type reader func(value) error

// keys holds a reader for each key that a map may have.
type keys map[string]reader

func (v value) refuse(format string, args ...any) error {
	return fmt.Errorf("line %d: %s %s", v.Line, cmp.Or(v.path, "the file"), fmt.Sprintf(format, args...))
}

func (v value) isNull() bool { return v.ShortTag() == "!!null" }

func (v value) child(step string, node *yaml.Node) value {
	return value{cmp.Or(node.Alias, node), strings.TrimPrefix(v.path+step, ".")}
}

// at returns a map's key, or else the map, for the sake of its line.
func (v value) at(key string) value {
	for i := 0; i < len(v.Content); i += 2 {
		if v.Content[i].Value == key {
			return v.child("."+key, v.Content[i])
		}
	}
	return v.child("."+key, v.Node)
}

func (k keys) read(v value) error {
	if v.isNull() {
		return nil
	}
	if v.Kind != yaml.MappingNode {
		return v.refuse("must be a map of `key: value` with any of the keys %s", names(k))
	}
	var given map[string]yaml.Node
	if err := v.Decode(&given); err != nil {
		return err
	}
	topDown := func(a, b string) int {
		return cmp.Or(given[a].Line-given[b].Line, given[a].Column-given[b].Column)
	}
	for _, key := range slices.SortedFunc(maps.Keys(given), topDown) {
		read, known := k[key]
		if !known {
			// What follows a colon is a value that lacks its space, and may be a secret.
			shown, _, _ := strings.Cut(key, ":")
			return value{v.at(key).Node, v.path}.refuse("has the unknown key %.40q; it may have %s, each followed by a colon and a space", shown, names(k))
		}
		if err := read(v.child("."+key, new(given[key]))); err != nil {
			return err
		}
	}
	return nil
}

// list replaces a list. readItem fills each item, and is shown those before it.
func list[T any](into *[]T, most int, readItem func(v value, item *T, earlier []T) error) reader {
	return func(v value) error {
		if v.Kind != yaml.SequenceNode && !v.isNull() {
			return v.refuse("must be a list, in [brackets] or with a dash before each item")
		}
		if len(v.Content) > most {
			return v.refuse("has %d items; the most is %d", len(v.Content), most)
		}
		*into = nil
		for i, node := range v.Content {
			var item T
			if err := readItem(v.child(fmt.Sprintf("[%d]", i), node), &item, *into); err != nil {
				return err
			}
			*into = append(*into, item)
		}
		return nil
	}
}

func text(into *string) reader {
	return func(v value) error {
		if v.Kind != yaml.ScalarNode || v.Decode(into) != nil {
			return v.refuse("must be text")
		}
		return nil
	}
}

// number reads decimal digits itself, since YAML takes 010 for 8 and lets 1.5 pass for 1.
func number(into *int, least, most int) reader {
	return func(v value) error {
		n, err := strconv.Atoi(v.Value)
		if err != nil || n < least || n > most {
			return v.refuse("must be a whole number from %d to %d", least, most)
		}
		*into = n
		return nil
	}
}

func flag(into *bool) reader {
	return func(v value) error {
		if v.isNull() || v.Decode(into) != nil {
			return v.refuse("must be true or false")
		}
		return nil
	}
}

func oneOf[T any](into *T, choices map[string]T) reader {
	return func(v value) error {
		for name, choice := range choices {
			if strings.EqualFold(name, v.Value) {
				*into = choice
				return nil
			}
		}
		return v.refuse("must be one of %s", names(choices))
	}
}

func names[T any](m map[string]T) string { return strings.Join(slices.Sorted(maps.Keys(m)), ", ") }
