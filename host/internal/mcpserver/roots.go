package mcpserver

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/project"
)

// input points to a tool's input, which has a place.
type input[In any] interface {
	*In
	directory() *string
}

func (p *place) directory() *string { return &p.Directory }

// located fills in the directory of a call that names none.
//
//nolint:staticcheck // roots are deprecated, and are still the only way in which clients name the open project
func located[In, Out any, P input[In]](tool func(context.Context, In) (*mcp.CallToolResult, Out, error)) mcp.ToolHandlerFor[In, Out] {
	const requestID = "roots"
	const asksInResult = "2026-07-28" // the first version in which a server sends no requests
	return func(ctx context.Context, req *mcp.CallToolRequest, in In) (_ *mcp.CallToolResult, none Out, err error) {
		dir := P(&in).directory()
		if *dir != "" {
			return tool(ctx, in)
		}
		answer, _ := req.Params.InputResponses[requestID].(*mcp.ListRootsResult)
		if can := req.ClientCapabilities(); can != nil && can.RootsV2 != nil && len(req.Params.InputResponses) == 0 {
			if begun := req.Session.InitializeParams(); begun == nil || begun.ProtocolVersion >= asksInResult {
				return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{requestID: &mcp.ListRootsParams{}}}, none, nil
			}
			// Left to the SDK, a client that offers roots and cannot list them would fail the call.
			answer, err = req.Session.ListRoots(ctx, nil)
			debuglog.Dropped("list the client's roots", err)
		}
		var roots []string
		if answer != nil {
			for _, root := range answer.Roots {
				if u, err := url.Parse(root.URI); err == nil && u.Scheme == "file" && filepath.IsAbs(u.Path) {
					roots = append(roots, project.Resolve(u.Path))
				}
			}
		}
		started, _ := os.Getwd() // a folder that is gone is no project
		if *dir, err = defaultDirectory(project.Resolve(started), roots); err != nil {
			return nil, none, err
		}
		return tool(ctx, in)
	}
}

// defaultDirectory chooses between the folder where the server was started and the client's
// roots. It does not guess, since "not seen" from the wrong folder would pass for an answer.
func defaultDirectory(started string, roots []string) (string, error) {
	// Desktop programs start their servers in one of these.
	isNoProject := func(dir string) bool { return !filepath.IsAbs(dir) || dir == "/" || project.Same(dir, paths.Home()) }
	roots = slices.DeleteFunc(roots, isNoProject)
	inRoot := slices.ContainsFunc(roots, func(root string) bool { return paths.Within(root, started) })
	switch {
	case !isNoProject(started) && (inRoot || len(roots) == 0):
		return started, nil
	case len(roots) == 1:
		return roots[0], nil
	case len(roots) > 1:
		return "", fmt.Errorf(`several projects are open; call again with "directory" set to one of: %s`, strings.Join(roots, ", "))
	}
	return "", fmt.Errorf(`the server was started in %s, which is no project; call again with "directory" set to the project's absolute path`, started)
}
