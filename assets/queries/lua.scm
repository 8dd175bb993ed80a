[(comment) (hash_bang_line)] @comment
(string) @string

[(variable_declaration) (function_declaration "local")] @private
(function_declaration
  name: [(identifier) @name (dot_index_expression table: (_) @owner field: (_) @name)]
  body: (_)? @body) @function
(function_declaration name: (method_index_expression table: (_) @owner method: (_) @name) body: (_)? @body) @method
(assignment_statement
  (variable_list
    . [(identifier) @name
       (dot_index_expression table: (_) @owner field: (_) @name)
       (bracket_index_expression table: (_) @owner field: (string) @name)])
  (expression_list . (function_definition body: (_)? @body))) @function
(field "[" . (identifier)) @ignore
(field . [(identifier) (string)] @name . (function_definition body: (_)? @body)) @function

; What is required gets a name here, but is declared elsewhere.
(assignment_statement
  (variable_list . (identifier))
  (expression_list
    . [(function_call name: (identifier) @_name) (dot_index_expression table: (function_call name: (identifier) @_name))])
  (#eq? @_name "require")) @ignore
(assignment_statement
  (variable_list [(identifier) @name (dot_index_expression table: (identifier) @owner field: (_) @name)])
  (expression_list) @body) @variable
[(function_definition) (for_statement) (while_statement)] @scope

(chunk
  (return_statement
    (expression_list [(identifier) @reexport (table_constructor (field value: (identifier) @reexport))])))

; Busted
(function_call
  name: (identifier) @_name
  arguments: (arguments . (string) @name (function_definition body: (_)? @body))
  (#any-of? @_name "describe" "it" "test")) @test

(function_call name: (identifier) @_name arguments: (arguments . (string) @import .) (#eq? @_name "require"))
