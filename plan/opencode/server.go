package opencode

import (
	"errors"

	"petgen/plan/jsonc"
)

// CheckServer says why either version of OpenCode would reject or drop an MCP server that is written in the version 1 shape.
// An override such as {"enabled": false} passes. The error quotes no value.
func CheckServer(server *jsonc.Node) error {
	if isOverride(server) {
		return nil
	}
	// Version 1 accepts all that version 2 accepts in this shape.
	if wrong := v1Server(V2)("the server", server); wrong != nil {
		return errors.New(wrong.cause)
	}
	return nil
}

// isOverride reports whether a value only switches a server of another layer on or off.
func isOverride(server *jsonc.Node) bool {
	enabled := server.Get("enabled")
	return (isBoolean(enabled) || enabled.Is(jsonc.Placeholder)) && !hasAny(server, "type", "command", "url")
}

// v1Server is the version 1 shape of a server, as a version reads it.
func v1Server(reader Version) schema {
	common := fields{"enabled": anyBoolean, "timeout": positiveInt}
	if reader == V2 {
		common["codemode"] = anyBoolean
	}
	return serverWith(common, fields{
		"clientId": anyString, "clientSecret": anyString, "scope": anyString, "callbackPort": portNumber, "redirectUri": anyString,
	})
}

// v2Server is the version 2 shape of a server, as a version reads it.
func v2Server(reader Version) schema {
	common := fields{"disabled": anyBoolean, "codemode": anyBoolean, "timeout": timeouts()}
	oauth := fields{
		"client_id": anyString, "client_secret": anyString, "scope": anyString, "callback_port": portNumber, "redirect_uri": anyString,
	}
	if reader == V2 {
		common["timeout"] = objectOr(timeouts(), positiveInt)
		common["protocol"] = oneOf("legacy", "auto", "2026-07-28")
		oauth["auth_server_metadata_url"] = anyString
	}
	return serverWith(common, oauth)
}

func timeouts() schema {
	return object(fields{"startup": positiveInt, "catalog": positiveInt, "execution": positiveInt})
}

func serverWith(common, oauth fields) schema {
	local := common.with(fields{"command": arrayOf(anyString), "cwd": anyString, "environment": mapOf(anyString)})
	remote := common.with(fields{
		"url": anyString, "headers": mapOf(anyString), "oauth": objectOr(object(oauth), must("an object or false", isFalse)),
	})
	return func(subject string, n *jsonc.Node) *mismatch {
		switch kind := n.Get("type"); {
		case kind.Is(jsonc.String) && kind.Text == "local":
			return object(local, "command")(subject, n)
		case kind.Is(jsonc.String) && kind.Text == "remote":
			return object(remote, "url")(subject, n)
		}
		return object(fields{"type": oneOf("local", "remote")}, "type")(subject, n)
	}
}
