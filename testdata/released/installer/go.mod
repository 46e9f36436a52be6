module installer

go 1.26.0
