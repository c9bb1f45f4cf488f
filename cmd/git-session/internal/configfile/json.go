package configfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"git-session/cmd/git-session/internal/text"

	"github.com/tailscale/hujson"
)

// JSON is a settings file that is edited in place: comments, order and
// white space stay, and what is added follows the file's own indentation.
type JSON struct {
	root    hujson.Value
	bom     string
	newline string // empty for a file on one line
	unit    string
}

func parseJSON(content string) (*JSON, error) {
	f := &JSON{newline: "\n", unit: "  "}
	if rest, ok := strings.CutPrefix(content, "\ufeff"); ok {
		f.bom = "\ufeff"
		content = rest
	}
	if strings.TrimSpace(content) == "" {
		content = "{}\n"
	}
	var err error
	if f.root, err = hujson.Parse([]byte(content)); err != nil {
		return nil, err
	}
	top, ok := f.root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("it is not a JSON object")
	}
	if strings.Contains(content, "\r\n") {
		f.newline = "\r\n"
	}
	if len(top.Members) > 0 {
		before := string(top.Members[0].Name.BeforeExtra)
		line := before[strings.LastIndexByte(before, '\n')+1:]
		f.unit = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		if !strings.Contains(before, "\n") {
			f.newline = ""
			f.unit = ""
		}
	}
	return f, nil
}

func (f *JSON) String() string { return f.bom + string(f.root.Pack()) }

func (f *JSON) lineStart(depth int) hujson.Extra {
	return hujson.Extra(f.newline + strings.Repeat(f.unit, depth))
}

func (f *JSON) format(compact string, depth int) hujson.Value {
	var indented bytes.Buffer
	if f.newline == "" || json.Indent(&indented, []byte(compact), strings.Repeat(f.unit, depth), f.unit) != nil {
		indented.WriteString(compact)
	}
	value, _ := hujson.Parse(bytes.ReplaceAll(indented.Bytes(), []byte("\n"), []byte(f.newline))) // it is our own JSON
	f.joinShortLists(&value, depth, 0)
	return value
}

// joinShortLists puts each list of strings on one line if it fits, as prettier does. Lead is the
// width of what stands before the value on its line, besides the indentation.
func (f *JSON) joinShortLists(value *hujson.Value, depth, lead int) {
	const width = 80
	switch v := value.Value.(type) {
	case *hujson.Object:
		for i := range v.Members {
			f.joinShortLists(&v.Members[i].Value, depth+1, len(v.Members[i].Name.Value.(hujson.Literal))+len(": "))
		}
	case *hujson.Array:
		var words []string
		for i, element := range v.Elements {
			f.joinShortLists(&v.Elements[i], depth+1, 0)
			if literal, ok := element.Value.(hujson.Literal); ok {
				words = append(words, string(literal))
			}
		}
		joined := "[" + strings.Join(words, ", ") + "]"
		if f.newline != "" && len(words) == len(v.Elements) && depth*len(f.unit)+lead+len(joined) < width {
			short, _ := hujson.Parse([]byte(joined)) // it is made of JSON
			value.Value = short.Value
		}
	}
}

// breakLine starts a line where there is only a space, as in a list that is about to grow.
func (f *JSON) breakLine(space *hujson.Extra, depth int) {
	if f.newline != "" && len(bytes.Trim(*space, " \t")) == 0 {
		*space = f.lineStart(depth)
	}
}

func memberIndex(object *hujson.Object, name string) int {
	return slices.IndexFunc(object.Members, func(m hujson.ObjectMember) bool {
		literal, _ := m.Name.Value.(hujson.Literal)
		return literal.String() == name
	})
}

// Ensure returns the value at a path of member names. What is missing on the way
// is added, the last with the given JSON.
func (f *JSON) Ensure(path []string, initial string) (*hujson.Value, error) {
	value := &f.root
	for depth, name := range path {
		object, ok := value.Value.(*hujson.Object)
		if !ok {
			return nil, fmt.Errorf("%q is not an object", path[depth-1])
		}
		if memberIndex(object, name) < 0 {
			member := hujson.ObjectMember{Name: hujson.Value{BeforeExtra: f.lineStart(depth + 1), Value: hujson.String(name)}, Value: f.format("{}", 0)}
			if depth == len(path)-1 {
				member.Value = f.format(initial, depth+1)
			}
			if f.newline != "" {
				member.Value.BeforeExtra = hujson.Extra(" ")
			}
			if len(object.Members) == 0 && len(object.AfterExtra) == 0 {
				object.AfterExtra = f.lineStart(depth)
			}
			object.Members = append(object.Members, member)
		}
		value = &object.Members[memberIndex(object, name)].Value
	}
	return value, nil
}

// AppendOnce adds an element to the array at path, unless one holds marker.
func (f *JSON) AppendOnce(path []string, element, marker string) error {
	value, err := f.Ensure(path, "[]")
	if err != nil {
		return err
	}
	array, ok := value.Value.(*hujson.Array)
	if !ok {
		return fmt.Errorf("%q is not an array", path[len(path)-1])
	}
	if !bytes.Contains(value.Pack(), []byte(marker)) {
		parent := f.root.Find("/" + strings.Join(path[:len(path)-1], "/")).Value.(*hujson.Object)
		if len(array.Elements) == 0 || bytes.ContainsRune(parent.AfterExtra, '\n') { // else it was laid out by hand
			for i := range array.Elements {
				f.breakLine(&array.Elements[i].BeforeExtra, len(path)+1)
			}
			f.breakLine(&array.AfterExtra, len(path))
		}
		added := f.format(element, len(path)+1)
		added.BeforeExtra = f.lineStart(len(path) + 1)
		array.Elements = append(array.Elements, added)
	}
	return nil
}

// RemoveHooks removes the handlers whose command holds marker, and the containers
// that this leaves empty.
func (f *JSON) RemoveHooks(marker string) {
	var prune func(value *hujson.Value) (gone bool)
	prune = func(value *hujson.Value) bool {
		if !bytes.Contains(value.Pack(), []byte(marker)) {
			return false
		}
		switch v := value.Value.(type) {
		case *hujson.Array:
			v.Elements = slices.DeleteFunc(v.Elements, func(e hujson.Value) bool { return prune(&e) })
			return len(v.Elements) == 0
		case *hujson.Object:
			if memberIndex(v, "command") >= 0 || memberIndex(v, "bash") >= 0 {
				return true
			}
			v.Members = slices.DeleteFunc(v.Members, func(m hujson.ObjectMember) bool { return prune(&m.Value) })
			return len(v.Members) == 0 || len(v.Members) == 1 && memberIndex(v, "matcher") == 0
		}
		return false
	}
	top := f.root.Value.(*hujson.Object)
	if i := memberIndex(top, "hooks"); i >= 0 && prune(&top.Members[i].Value) {
		top.Members = slices.Delete(top.Members, i, i+1)
	}
}

// RemoveMember removes parent.name, and parent if that leaves it empty.
func (f *JSON) RemoveMember(parent, name string) {
	top := f.root.Value.(*hujson.Object)
	i := memberIndex(top, parent)
	if i < 0 {
		return
	}
	if object, ok := top.Members[i].Value.Value.(*hujson.Object); ok && memberIndex(object, name) >= 0 {
		j := memberIndex(object, name)
		object.Members = slices.Delete(object.Members, j, j+1)
		if len(object.Members) == 0 {
			top.Members = slices.Delete(top.Members, i, i+1)
		}
	}
}

// isBare reports whether the file says nothing, but perhaps its version.
func (f *JSON) isBare() bool {
	top := f.root.Value.(*hujson.Object)
	return len(top.Members) == 0 || len(top.Members) == 1 && memberIndex(top, "version") == 0
}

// Replace puts new JSON in place of a value, if that is still exactly the old.
func (f *JSON) Replace(value *hujson.Value, depth int, old, replacement string) {
	minimal := value.Clone()
	minimal.Minimize()
	if old != replacement && string(minimal.Pack()) == old {
		value.Value = f.format(replacement, depth).Value
	}
}

// ReplaceElement is replace for the elements of the array at path.
func (f *JSON) ReplaceElement(path []string, old, replacement string) {
	if array := f.arrayAt(path); array != nil {
		for i := range array.Elements {
			f.Replace(&array.Elements[i], len(path)+1, old, replacement)
		}
	}
}

// arrayAt returns nil if there is none.
func (f *JSON) arrayAt(path []string) *hujson.Array {
	value := f.root.Find("/" + strings.Join(path, "/"))
	if value == nil {
		return nil
	}
	array, _ := value.Value.(*hujson.Array)
	return array
}

// RemoveStrings takes some out of the array at a path of two names, and removes what that leaves empty.
func (f *JSON) RemoveStrings(path, unwanted []string) {
	array := f.arrayAt(path)
	if array == nil || len(array.Elements) == 0 {
		return
	}
	array.Elements = slices.DeleteFunc(array.Elements, func(e hujson.Value) bool {
		literal, _ := e.Value.(hujson.Literal)
		return slices.Contains(unwanted, literal.String())
	})
	if len(array.Elements) == 0 {
		f.RemoveMember(path[0], path[1])
	}
}

// Quote returns a text as a JSON string, with nothing in it that a terminal would act on.
func Quote(s string) string {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return text.EscapeUnsafe(strings.TrimSuffix(encoded.String(), "\n"))
}
