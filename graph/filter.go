package graph

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/executor"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"punchcard/internal/cohort"
	"punchcard/internal/fault"
)

// ParseFilter reads a CohortFilter written as in a query, or as JSON. It puts it through the API's
// own checks, defaults and coercions.
func ParseFilter(ctx context.Context, text string) (filter *cohort.Filter, err error) {
	value, err := parseValue(text)
	if err != nil {
		return nil, err
	}
	reader := executor.New(New(nil).Schema)
	reader.AroundFields(func(ctx context.Context, _ graphql.Resolver) (any, error) {
		filter = graphql.GetFieldContext(ctx).Args["where"].(*cohort.Filter)
		return &cohort.Cohort{}, nil
	})
	ctx = graphql.StartOperationTrace(ctx)
	operation, errs := reader.CreateOperationContext(ctx, &graphql.RawParams{
		Query:     `query($where: CohortFilter) { cohort(where: $where) { __typename } }`,
		Variables: map[string]any{"where": value},
	})
	if errs == nil {
		respond, ctx := reader.DispatchOperation(ctx, operation)
		errs = respond(ctx).Errors
	}
	if len(errs) > 0 {
		_, path, _ := strings.Cut(errs[0].Path.String(), ".")
		return nil, fault.New(fault.BadInput, "%s: %s", path, errs[0].Message)
	}
	return filter, nil
}

func parseValue(text string) (value any, err error) {
	if json.Valid([]byte(text)) {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		return value, decoder.Decode(&value)
	}
	const example = "{everyDay: {preset: THIS_WEEK}}"
	document, err := parser.ParseQuery(&ast.Source{Name: "where", Input: "{f(a:" + text + "\n)}"})
	if err != nil {
		return nil, fault.Wrap(fault.BadInput, "the filter is neither JSON nor GraphQL such as "+example, err)
	}
	fields := document.Operations[0].SelectionSet
	arguments := fields[0].(*ast.Field).Arguments
	if len(document.Operations)+len(document.Fragments) > 1 || len(fields) > 1 || len(arguments) > 1 || !isPlain(arguments[0].Value) {
		return nil, fault.New(fault.BadInput, "the filter must be one value, with no variable and no field twice, such as %s", example)
	}
	value, err = arguments[0].Value.Value(nil)
	if err != nil {
		return nil, fault.Wrap(fault.BadInput, "the filter holds a bad number", err)
	}
	return value, nil
}

// isPlain reports whether a value has no variable, and no field twice, which would lose a condition.
func isPlain(value *ast.Value) bool {
	for _, child := range value.Children {
		if !isPlain(child.Value) || value.Kind == ast.ObjectValue && value.Children.ForName(child.Name) != child.Value {
			return false
		}
	}
	return value.Kind != ast.Variable
}
