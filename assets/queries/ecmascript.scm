; What JavaScript and TypeScript share.

[(comment) (html_comment) (hash_bang_line)] @comment
[(string) (template_string)] @string
(decorator) @attribute

[(function_declaration name: (_) @name body: (_) @body)
 (generator_function_declaration name: (_) @name body: (_) @body)] @function
(method_definition name: [(property_identifier) (private_property_identifier)] @name body: (_) @body) @method
(pair
  key: (property_identifier) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @method

(variable_declarator value: (call_expression function: (identifier) @_name) (#eq? @_name "require")) @ignore
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function body: (_) @body)
          (function_expression body: (_) @body)
          (generator_function body: (_) @body)]) @function
(variable_declarator name: (identifier) @name value: (class)) @class
(variable_declarator name: (identifier) @name value: (_)? @body) @variable

(assignment_expression
  left: (member_expression property: (_) @_name)
  right: [(identifier) @reexport
          (object [(shorthand_property_identifier) @reexport (pair key: (property_identifier) @reexport)])]
  (#eq? @_name "exports"))
(assignment_expression
  left: (member_expression property: (_) @_name)
  right: (function_expression name: (_) @name @reexport body: (_) @body)
  (#eq? @_name "exports")) @function
(assignment_expression
  left: (member_expression property: (_) @_name)
  right: (class name: (_) @name @reexport)
  (#eq? @_name "exports")) @class
(assignment_expression left: (member_expression property: (_) @_name) (#eq? @_name "exports")) @ignore
(assignment_expression
  left: (member_expression object: (_) @owner property: (property_identifier) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @method
(assignment_expression
  left: (member_expression object: (_) @_object property: (property_identifier) @name @reexport)
  (#any-of? @_object "exports" "module.exports")) @variable

(call_expression
  function: (identifier) @_name
  arguments: (arguments . (string) @name [(arrow_function body: (_) @body) (function_expression body: (_) @body)])
  (#any-of? @_name "describe" "it" "test" "suite")) @test

[(arrow_function body: (_) @body) (function_expression body: (_) @body) (for_statement)] @scope

(export_statement) @export
(export_statement value: (identifier) @reexport)
(export_specifier [(identifier) @reexport])
(export_statement source: (_) @import)
(import_statement source: (_) @import)
(call_expression function: (_) @_name arguments: (arguments . (string) @import) (#any-of? @_name "require" "import"))
