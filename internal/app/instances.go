package app

import (
	"fmt"
	"slices"
	"strings"

	"petgen/internal/text"
	"petgen/plan"
)

// instances returns the names that a request is about. A generator without an identity has one, which is "".
func (j job) instances() ([]string, error) {
	identity := j.Generator.Identity()
	switch {
	case identity == nil:
		return []string{""}, nil
	case j.Flags[identity.Name] != nil:
		return j.Flags[identity.Name], nil
	case j.Recursive || j.Action == Status:
		names, err := j.installed()
		if len(names) == 0 {
			names = identity.Default
		}
		if len(names) > 0 && j.read(names[0]).Err() != nil {
			err = nil // the findings will tell of it
		}
		return names, err
	case identity.Default == nil:
		return nil, identity.Missing()
	}
	return identity.Default, nil
}

// installed returns the names of the instances on disk.
func (j job) installed() ([]string, error) {
	identity, project := j.Generator.Identity(), j.read(plan.Instance)
	err := project.Err()
	names := project.Candidates(identity.Name, func(dir string) []string {
		names, listErr := j.guard.List(dir)
		if listErr != nil && err == nil {
			err = text.InFile(dir, listErr)
		}
		return names
	})
	return slices.DeleteFunc(names, func(name string) bool { return identity.Check(name) != nil || !j.read(name).Present() }), err
}

// otherInstances tells someone who removed nothing what they may have meant.
func (j job) otherInstances(instance string) []string {
	if instance == "" {
		return nil
	}
	names, _ := j.installed() // only a hint
	if names = slices.DeleteFunc(names, func(name string) bool { return name == instance }); len(names) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("installed under other names: %s; --name picks one", strings.Join(names, ", "))}
}
