package generate

import (
	"errors"
	"reflect"
	"regexp"
	"strconv"
	"strings"
)

// The cap on a template's output comes too late for a function that builds gigabytes in one call, or for a loop that doubles a
// variable. So each call is weighed before it is made.

// maxValue leaves room for a value that is larger than the output and then cut down.
const maxValue = 4 * maxOutput

var errValueTooLarge = errors.New("the value would be larger than the limit of 4 MiB")

// bounded returns a template function that refuses to make a value that is too large.
func bounded(name string, function reflect.Value) reflect.Value {
	return reflect.MakeFunc(function.Type(), func(args []reflect.Value) []reflect.Value {
		if resultSize(name, args) > maxValue {
			panic(errValueTooLarge) // text/template turns it into the call's error
		}
		if function.Type().IsVariadic() {
			return function.CallSlice(args)
		}
		return function.Call(args)
	})
}

// resultSize estimates the bytes of a call's result. It counts in floats, which a product cannot overflow.
func resultSize(name string, args []reflect.Value) float64 {
	var size float64
	for _, arg := range args {
		size += sizeOf(arg, maxValue)
	}
	count := func(s reflect.Value, part string) float64 { return float64(strings.Count(s.String(), part)) }
	switch name {
	case "indent", "nindent":
		return size + float64(args[0].Int())*(count(args[1], "\n")+1)
	case "replace":
		return size + count(args[2], args[0].String())*float64(args[1].Len())
	case "mustRegexReplaceAll":
		return size + regexGrowth(args[0].String(), args[1].String(), args[2].String())
	case "join":
		if list := args[1].Elem(); list.Kind() == reflect.Slice {
			return size + float64(args[0].Len())*float64(list.Len())
		}
	case "printf":
		return size + formatGrowth(args[0].String(), size)
	}
	return size
}

// regexGrowth allows for each match to be replaced, and for each $ to repeat all that matched.
func regexGrowth(pattern, s, replacement string) float64 {
	compiled, err := regexp.Compile(pattern)
	if err != nil || replacement == "" {
		return 0 // the call itself reports a bad pattern
	}
	matches := len(compiled.FindAllStringIndex(s, maxValue/len(replacement)+1))
	return float64(matches)*float64(len(replacement)) + float64(strings.Count(replacement, "$"))*float64(len(s))
}

// formatGrowth allows for the widths, and for verbs that take an argument again by its index.
func formatGrowth(format string, arguments float64) (growth float64) {
	const widest = 1e6 // fmt's own limit
	for _, verb := range strings.Split(format, "%")[1:] {
		flags := verb[:len(verb)-len(strings.TrimLeft(verb, "+-# .*[]0123456789"))]
		growth += float64(strings.Count(flags, "["))*arguments + float64(strings.Count(flags, "*"))*widest
		for digits := range strings.FieldsFuncSeq(flags, func(r rune) bool { return r < '0' || r > '9' }) {
			width, _ := strconv.ParseFloat(digits, 64) // digits
			growth += width
		}
	}
	return growth
}

// sizeOf stops past a limit, since a list that holds itself twice over is cheap to make and endless to walk.
func sizeOf(v reflect.Value, limit float64) float64 {
	const perItem = 16
	var size float64
	switch v.Kind() {
	case reflect.String:
		return float64(v.Len())
	case reflect.Interface:
		return sizeOf(v.Elem(), limit)
	case reflect.Slice:
		for i := 0; i < v.Len() && size <= limit; i++ {
			size += perItem + sizeOf(v.Index(i), limit-size-perItem)
		}
	case reflect.Map:
		for each := v.MapRange(); each.Next() && size <= limit; {
			size += perItem + sizeOf(each.Key(), limit) + sizeOf(each.Value(), limit-size-perItem)
		}
	}
	return size
}
