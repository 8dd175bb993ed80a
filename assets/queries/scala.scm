[(comment) (block_comment)] @comment
[(string) (interpolated_string)] @string

[(class_definition name: (_) @name (extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @base)?)
 (object_definition name: (_) @name (extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @base)?)] @class
(trait_definition name: (_) @name (extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @base)?) @trait
(package_object name: (_) @name) @module
(enum_definition name: (_) @name) @enum
[(simple_enum_case name: (_) @name) (full_enum_case name: (_) @name)] @variant
(type_definition name: (_) @name) @type
[(function_definition name: (_) @name body: (_) @body) (function_declaration name: (_) @name)] @function
[(val_definition pattern: [(identifier) @name (identifiers (identifier) @name)] value: (_) @body)
 (var_definition pattern: [(identifier) @name (identifiers (identifier) @name)] value: (_) @body)
 (val_declaration name: (_) @name)
 (var_declaration name: (_) @name)
 (given_definition name: (_) @name)] @variable
(class_parameter name: (_) @name) @field
[(block) (indented_block) (case_block) (lambda_expression) (instance_expression)] @scope

; ScalaTest, MUnit and specs2
(call_expression
  function: (call_expression function: (identifier) @_name arguments: (arguments . (string) @name))
  arguments: (_) @body
  (#any-of? @_name "describe" "it" "property" "test")) @test
(infix_expression
  left: [(string) @name (infix_expression right: (string) @name)]
  operator: (_) @_verb
  right: (block) @body
  (#any-of? @_verb "in" "must" "should" "when" ">>")) @test

(import_declaration) @import
