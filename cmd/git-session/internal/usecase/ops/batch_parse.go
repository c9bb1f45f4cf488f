package ops

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"git-session/cmd/git-session/internal/fault"
	"git-session/cmd/git-session/internal/schema"
	"git-session/cmd/git-session/internal/text"
	"git-session/cmd/git-session/internal/workspace"
)

const (
	maxOps = 500_000
	// maxProblems is how many problems with a batch are worth listing.
	maxProblems = 20
)

// A batchStep is one op with its place in the input.
type batchStep struct {
	place string
	raw   json.RawMessage

	task      string
	op        Op
	canonical string
}

var opValidators = sync.OnceValue(func() map[string]*schema.Validator {
	validators := make(map[string]*schema.Validator)
	for _, kind := range Kinds {
		validator, err := schema.New(kind.schema())
		if err != nil {
			panic(err) // the schemas are ours, and a test uses each
		}
		validators[kind.Name] = validator
	}
	return validators
})

// parseBatch returns the steps, or an error that lists what is wrong with each.
func parseBatch(w *workspace.Workspace, content string) ([]batchStep, error) {
	steps, err := splitBatch(text.BareJSON(content))
	if err != nil {
		return nil, invalidBatch([]string{err.Error()})
	}
	var problems []string
	for i := 0; i < len(steps) && len(problems) < maxProblems; i++ {
		step := &steps[i]
		found := step.decode()
		if len(found) == 0 {
			err := acceptStep(w, step)
			if fault.Is(err, fault.Secret) {
				return nil, fmt.Errorf("%s: %w", step.place, err)
			} else if err != nil {
				found = []string{err.Error()}
			}
		}
		for _, problem := range found {
			problems = append(problems, step.place+": "+w.Secrets().Mask(problem))
		}
	}
	if len(problems) > 0 {
		return nil, invalidBatch(problems)
	}
	return steps, nil
}

func acceptStep(w *workspace.Workspace, step *batchStep) (err error) {
	if step.task != "" {
		if step.task, err = w.AcceptTaskName(step.task); err != nil {
			return err
		}
	}
	return w.Accept(step.op)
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
	line := 1
	counted := 0
	// lineAt gives the line of the first value at or after an offset.
	lineAt := func(offset int) int {
		offset = len(content) - len(strings.TrimLeft(content[offset:], ", \t\n"))
		line += strings.Count(content[counted:offset], "\n")
		counted = offset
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
	i := slices.IndexFunc(Kinds, func(kind Kind) bool { return kind.Name == header.Op })
	if i < 0 {
		var names []string
		for _, kind := range Kinds {
			names = append(names, kind.Name)
		}
		return []string{fmt.Sprintf(`field "op" is %.40q: expected one of %s`, header.Op, strings.Join(names, ", "))}
	}
	validator := opValidators()[header.Op]
	if err := validator.Check(step.raw); err != nil {
		if problems := validator.Explain(step.raw); len(problems) > 0 {
			return problems
		}
		return []string{err.Error()}
	}
	step.task = header.Task
	step.op = Kinds[i].New()
	if err := json.Unmarshal(step.raw, step.op); err != nil {
		return []string{err.Error()}
	}
	canonical, _ := json.Marshal(step.op) // it was just read from JSON
	step.canonical = header.Op + "\x00" + header.Task + "\x00" + string(canonical)
	step.raw = nil
	return nil
}
