(comment) @comment
[(string) (raw_string) (ansi_c_string) (heredoc_body)] @string

(function_definition name: (_) @name body: (_) @body) @function
(variable_assignment name: (variable_name) @name value: (array)? @body) @variable
; An assignment before a command holds for that command alone.
[(command) (for_statement) (c_style_for_statement) (while_statement)] @scope

; Bats, whose `@test "title" {` has been turned into a pipeline.
(pipeline
  (command name: (_) @_name argument: [(string) (raw_string)] @name)
  (compound_statement) @body
  (#eq? @_name "@test")) @test

(command name: (_) @_name . argument: (_) @import (#any-of? @_name "source" "." "load"))
