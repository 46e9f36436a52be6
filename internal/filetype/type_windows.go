package filetype

import (
	"io/fs"
	"reflect"
)

// nameSurrogate is the bit of a reparse tag which says that the file stands for another name.
const nameSurrogate = 0x20000000

// typeOf keeps ModeIrregular for links alone. Go gives it to a junction and to OneDrive's placeholders alike.
func typeOf(info fs.FileInfo) fs.FileMode {
	mode := info.Mode().Type()
	if mode&fs.ModeIrregular == 0 {
		return mode
	}
	if tag, known := reparseTag(info); known && tag&nameSurrogate == 0 {
		return mode &^ fs.ModeIrregular
	}
	return mode
}

// reparseTag reads a field that package os fills in, but leaves out of Sys. Without it the file counts as a link, which is the safe side.
func reparseTag(info fs.FileInfo) (tag uint64, known bool) {
	stat := reflect.Indirect(reflect.ValueOf(info))
	if stat.Kind() != reflect.Struct {
		return 0, false
	}
	field := stat.FieldByName("ReparseTag")
	if !field.CanUint() {
		return 0, false
	}
	return field.Uint(), true
}
