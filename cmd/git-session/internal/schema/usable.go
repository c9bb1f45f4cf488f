package schema

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// The keywords that hold schemas, by whether those apply to the very same value.
const (
	inPlaceKeywords = " allOf anyOf oneOf not if then else dependentSchemas dependencies "
	namingKeywords  = " properties patternProperties $defs definitions dependentSchemas dependencies "
	otherKeywords   = " items prefixItems additionalItems unevaluatedItems contains additionalProperties unevaluatedProperties propertyNames contentSchema "
	knownTypes      = " null boolean object array number integer string "
)

// A survey finds what the validator would meet only once it has a value to check: an unknown
// type, or references that lead in a circle. Schemas are named by their JSON Pointers.
type survey struct {
	// inPlace gives the schemas that each applies to its own value, and refs the addresses of more.
	inPlace, refs map[string][]string
	// addresses gives the schema at each absolute address.
	addresses map[string]string
}

func checkUsable(source []byte) error {
	s := survey{inPlace: map[string][]string{}, refs: map[string][]string{}, addresses: map[string]string{}}
	if err := s.visit(source, "#", &url.URL{Scheme: "schema", Path: "/"}, "#"); err != nil {
		return err
	}
	isFinished := make(map[string]bool)
	for _, pointer := range slices.Sorted(maps.Keys(s.refs)) {
		if err := s.follow(pointer, isFinished); err != nil {
			return err
		}
	}
	return nil
}

// visit takes a schema or a list of them. Base is the address of the schema at root, the nearest with an id.
func (s survey) visit(source json.RawMessage, pointer string, base *url.URL, root string) error {
	var list []json.RawMessage
	var members map[string]json.RawMessage
	var own struct {
		ID            string          `json:"$id"`
		Anchor        string          `json:"$anchor"`
		DynamicAnchor string          `json:"$dynamicAnchor"`
		Ref           string          `json:"$ref"`
		DynamicRef    string          `json:"$dynamicRef"`
		Type          json.RawMessage `json:"type"`
	}
	if json.Unmarshal(source, &list) == nil {
		for i, element := range list {
			s.inPlace[pointer] = append(s.inPlace[pointer], pointer+"/"+strconv.Itoa(i))
			if err := s.visit(element, pointer+"/"+strconv.Itoa(i), base, root); err != nil {
				return err
			}
		}
		return nil
	}
	if json.Unmarshal(source, &members) != nil || json.Unmarshal(source, &own) != nil { // true, false, or a property's name
		return nil
	}
	for name := range strings.FieldsSeq(strings.NewReplacer("[", " ", "]", " ", ",", " ", `"`, " ").Replace(string(own.Type))) {
		if !strings.Contains(knownTypes, " "+name+" ") {
			return fmt.Errorf("at %s, the type %q is none of%s", pointer, name, strings.TrimSuffix(knownTypes, " "))
		}
	}
	if id, err := base.Parse(own.ID); own.ID != "" && own.ID[0] != '#' && err == nil {
		base = id
		root = pointer
	}
	for _, address := range []string{"#" + strings.TrimPrefix(pointer, root), "#" + own.Anchor, "#" + own.DynamicAnchor, own.ID} {
		if pointer == root || len(address) > 1 {
			s.addresses[absolute(base, address)] = pointer
		}
	}
	for _, ref := range []string{own.Ref, own.DynamicRef} {
		if ref != "" {
			s.refs[pointer] = append(s.refs[pointer], absolute(base, ref))
		}
	}
	return s.visitMembers(members, pointer, base, root)
}

func (s survey) visitMembers(members map[string]json.RawMessage, pointer string, base *url.URL, root string) error {
	escape := strings.NewReplacer("~", "~0", "/", "~1").Replace
	for _, keyword := range slices.Sorted(maps.Keys(members)) {
		isIn := func(keywords string) bool { return strings.Contains(keywords, " "+keyword+" ") }
		children := make(map[string]json.RawMessage)
		var named map[string]json.RawMessage
		if isIn(namingKeywords) && json.Unmarshal(members[keyword], &named) == nil {
			for name, child := range named {
				children[pointer+"/"+keyword+"/"+escape(name)] = child
			}
		} else if isIn(inPlaceKeywords) || isIn(otherKeywords) {
			children[pointer+"/"+keyword] = members[keyword]
		}
		for _, at := range slices.Sorted(maps.Keys(children)) {
			if isIn(inPlaceKeywords) {
				s.inPlace[pointer] = append(s.inPlace[pointer], at)
			}
			if err := s.visit(children[at], at, base, root); err != nil {
				return err
			}
		}
	}
	return nil
}

func absolute(base *url.URL, reference string) string {
	before, fragment, _ := strings.Cut(reference, "#")
	if unescaped, err := url.PathUnescape(fragment); err == nil {
		fragment = unescaped
	}
	resolved, err := base.Parse(before)
	if err != nil {
		return reference
	}
	resolved.Fragment = ""
	return resolved.String() + "#" + fragment
}

// follow goes depth first. A schema is in isFinished, as false, while it is on the path.
func (s survey) follow(pointer string, isFinished map[string]bool) error {
	if finished, isSeen := isFinished[pointer]; finished {
		return nil
	} else if isSeen {
		return fmt.Errorf("at %s, $ref leads back to itself without going into the value", pointer)
	}
	isFinished[pointer] = false
	next := slices.Clone(s.inPlace[pointer])
	for _, ref := range s.refs[pointer] {
		document, fragment, _ := strings.Cut(ref, "#")
		if root, isKnown := s.addresses[document+"#"]; isKnown && strings.HasPrefix(fragment, "/") {
			next = append(next, root+fragment)
		} else if target, isKnown := s.addresses[ref]; isKnown {
			next = append(next, target)
		}
	}
	for _, target := range next {
		if err := s.follow(target, isFinished); err != nil {
			return err
		}
	}
	isFinished[pointer] = true
	return nil
}
