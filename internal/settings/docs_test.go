package settings

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"
)

func TestTheManualShowsEveryDefault(t *testing.T) {
	page, err := os.ReadFile("../../docs/settings.md")
	require.NoError(t, err)
	block := regexp.MustCompile("(?s)```yaml(.*?)```").FindSubmatch(page)[1]

	// Read over nothing, the block must supply every default itself.
	var s Settings
	require.NoError(t, s.parse(block))
	require.Equal(t, Default(), s)

	var documented map[string]any
	require.NoError(t, yaml.Unmarshal(block, &documented))
	requireEveryKey(t, string(page), documented, nil)
}

// requireEveryKey learns the keys at a path from the refusal of an unknown one.
func requireEveryKey(t *testing.T, page string, documented map[string]any, path []string) {
	t.Helper()
	unknown := "{unknown: 1}"
	for i := range path {
		unknown = "{" + path[len(path)-1-i] + ": " + unknown + "}"
	}
	_, err := Parse("", []byte(unknown))
	require.ErrorContains(t, err, "it may have "+names(documented)+", each")
	for key, value := range documented {
		below := slices.Concat(path, []string{key})
		if inner, isMap := value.(map[string]any); isMap {
			requireEveryKey(t, page, inner, below)
		} else {
			require.Contains(t, page, "`"+strings.Join(below, ".")+"`")
		}
	}
}
