module agent

go 1.26.0

require github.com/a2aproject/a2a-go/v2 v2.7.0
