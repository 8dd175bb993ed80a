[(line_comment) (block_comment) (shebang)] @comment
[(string_literal) (multiline_string_literal)] @string

(class_declaration "interface" name: (_) @name (delegation_specifiers (_) @base)?) @interface
(class_declaration (modifiers (class_modifier "enum")) name: (_) @name) @enum
[(class_declaration name: (_) @name (delegation_specifiers (_) @base)?)
 (object_declaration name: (_) @name (delegation_specifiers (_) @base)?)
 (companion_object name: (_) @name)] @class
(type_alias type: (identifier) @name) @type
(enum_entry (identifier) @name) @variant
(function_declaration name: (_) @name (function_body)? @body) @function
(secondary_constructor "constructor" @name (block)? @body) @method
(property_declaration (variable_declaration (identifier) @name)) @variable
(class_parameter ["val" "var"] . (identifier) @name) @field
[(lambda_literal) (anonymous_function) (object_literal) (block)] @scope

; Kotest
(call_expression
  . [(string_literal) @name
     (call_expression . (identifier) @_name (value_arguments . (value_argument . (string_literal) @name)))]
  (annotated_lambda) @body
  (#any-of? @_name "describe" "it" "should" "test")) @test

(import . [(qualified_identifier) (identifier)] @import)
; What `patches.rs` has written over.
(modifiers) @opaque
