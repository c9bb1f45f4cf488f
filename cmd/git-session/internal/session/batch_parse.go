package session

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/schema"
	"git-session/cmd/git-session/internal/text"
)

// maxProblems is how many problems with a batch are worth listing.
const maxProblems = 20

// A batchStep is one op with its place in the input.
type batchStep struct {
	place string
	raw   json.RawMessage

	task      string
	op        Op
	canonical string
	problems  []string
}

var opValidators = sync.OnceValue(func() map[string]*schema.Validator {
	validators := make(map[string]*schema.Validator)
	for _, kind := range Ops {
		validator, err := schema.New(kind.schema())
		if err != nil {
			panic(err) // the schemas are ours, and a test uses each
		}
		validators[kind.Name] = validator
	}
	return validators
})

// parseBatch returns the steps, or an error that lists what is wrong with each.
func (s *Session) parseBatch(content string) ([]batchStep, error) {
	steps, err := splitBatch(text.BareJSON(content))
	if err != nil {
		return nil, invalidBatch([]string{err.Error()})
	}
	var wg sync.WaitGroup
	for part := range slices.Chunk(steps, 1+len(steps)/runtime.GOMAXPROCS(0)) {
		wg.Go(func() {
			for i, bad := 0, 0; i < len(part) && bad < maxProblems; i++ {
				part[i].problems = part[i].decode()
				bad += len(part[i].problems)
			}
		})
	}
	wg.Wait()

	var problems []string
	for i := 0; i < len(steps) && len(problems) < maxProblems; i++ { // so no undecoded step is reached
		step := &steps[i]
		if len(step.problems) == 0 {
			if err := s.acceptStep(step); err != nil && fault.From(err).Code == "secret" {
				return nil, fmt.Errorf("%s: %w", step.place, err)
			} else if err != nil {
				step.problems = []string{err.Error()}
			}
		}
		for _, problem := range step.problems {
			problems = append(problems, step.place+": "+s.secrets().Mask(problem))
		}
	}
	if len(problems) > 0 {
		return nil, invalidBatch(problems)
	}
	return steps, nil
}

func (s *Session) acceptStep(step *batchStep) (err error) {
	if step.task != "" {
		if step.task, err = s.checkTaskName(step.task); err != nil {
			return err
		}
	}
	return s.accept(step.op)
}

// splitBatch finds the values in JSON Lines or in an array. The decoder bounds
// their nesting.
func splitBatch(content string) ([]batchStep, error) {
	decoder := json.NewDecoder(strings.NewReader(content))
	isArray := strings.HasPrefix(strings.TrimSpace(content), "[")
	if isArray {
		_, _ = decoder.Token()
	}
	var steps []batchStep
	line, counted := 1, 0
	// lineAt gives the line of the first value at or after an offset.
	lineAt := func(offset int) int {
		offset = len(content) - len(strings.TrimLeft(content[offset:], ", \t\n"))
		line, counted = line+strings.Count(content[counted:offset], "\n"), offset
		return line
	}
	for decoder.More() {
		if len(steps) == maxOps {
			return nil, fmt.Errorf("line %d: expected at most %d ops in one batch", lineAt(int(decoder.InputOffset())), maxOps)
		}
		step := batchStep{place: fmt.Sprint("line ", lineAt(int(decoder.InputOffset())))}
		if isArray {
			step.place += fmt.Sprintf(" (op %d)", len(steps)+1)
		}
		if err := decoder.Decode(&step.raw); err != nil {
			return nil, fmt.Errorf("%s: expected a JSON object: %w", step.place, err)
		}
		steps = append(steps, step)
	}
	end := lineAt(int(decoder.InputOffset()))
	if isArray {
		if _, err := decoder.Token(); err != nil {
			return nil, fmt.Errorf("line %d: expected ] to end the array", end)
		}
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("line %d: expected nothing more: give one object to a line, or one array", end)
	}
	return steps, nil
}

func (step *batchStep) decode() (problems []string) {
	var header struct {
		Op   string `json:"op"`
		Task string `json:"task"`
	}
	if step.raw[0] != '{' {
		return []string{fmt.Sprintf("found %.40s: expected a JSON object", step.raw)}
	}
	_ = json.Unmarshal(step.raw, &header) // the schema reports a wrong type
	i := slices.IndexFunc(Ops, func(kind OpKind) bool { return kind.Name == header.Op })
	if i < 0 {
		var names []string
		for _, kind := range Ops {
			names = append(names, kind.Name)
		}
		return []string{fmt.Sprintf(`field "op" is %.40q: expected one of %s`, header.Op, strings.Join(names, ", "))}
	}
	validator := opValidators()[header.Op]
	if err := validator.Check(step.raw); err != nil {
		return orElse(validator.Explain(step.raw), []string{err.Error()})
	}
	step.task, step.op = header.Task, Ops[i].New()
	if err := json.Unmarshal(step.raw, step.op); err != nil {
		return []string{err.Error()}
	}
	canonical, _ := json.Marshal(step.op) // it was just read from JSON
	step.canonical, step.raw = header.Op+"\x00"+header.Task+"\x00"+string(canonical), nil
	return nil
}
