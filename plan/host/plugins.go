package host

import "strings"

// EnabledPlugin returns the name, as NAME@MARKETPLACE, under which the host's own settings enable a plugin.
// own is by the shared settings of the Start's scope, and other by any others. Each is "" if there is none.
func (s Start) EnabledPlugin(name string) (own, other string) {
	enabledBy := func(settings ...setting) string {
		enabled := ""
		for _, at := range settings {
			_, _, plugins := s.find(at)
			for i := 0; plugins != nil && i < len(plugins.Children); i++ {
				switch plugin := plugins.Children[i]; {
				case !strings.HasPrefix(plugin.Key, name+"@"):
				case plugin.Text == "true":
					enabled = plugin.Key
				case plugin.Key == enabled: // later settings switch it off again
					enabled = ""
				}
			}
		}
		return enabled
	}
	plugins := s.data.EnabledPlugins
	return enabledBy(plugins.In(s.Env.Global)), enabledBy(plugins.Global, plugins.Project, plugins.Local)
}
