(comment) @comment
; The markup around the code has comments of its own.
(text) @markup
[(string) (encapsed_string) (heredoc_body) (nowdoc_body)] @string

(class_declaration name: (_) @name (base_clause (_) @base)? (class_interface_clause (_) @base)?) @class
(interface_declaration name: (_) @name (base_clause (_) @base)?) @interface
(trait_declaration name: (_) @name) @trait
(enum_declaration name: (_) @name (class_interface_clause (_) @base)?) @enum
(enum_case name: (_) @name) @variant
[(function_definition name: (_) @name body: (_) @body) (method_declaration name: (_) @name body: (_)? @body)] @function
(const_declaration (const_element . (name) @name)) @constant
(function_call_expression
  function: (name) @_name
  arguments: (arguments . (argument [(string) (encapsed_string)] @name))
  (#eq? @_name "define")) @constant
(property_declaration (property_element name: (variable_name (name) @name) default_value: (_)? @body)) @field
(property_promotion_parameter name: (variable_name (name) @name)) @promoted
[(anonymous_function body: (_) @body) (arrow_function) (anonymous_class)] @scope

; Pest
(function_call_expression
  function: (name) @_name
  arguments: (arguments
    . (argument [(string) (encapsed_string)] @name)
    (argument [(anonymous_function body: (_) @body) (arrow_function)]))
  (#any-of? @_name "describe" "it" "test")) @test

(namespace_use_declaration) @import
[(require_expression [(string) @import (encapsed_string) @import (binary_expression right: (string) @import)])
 (require_once_expression [(string) @import (encapsed_string) @import (binary_expression right: (string) @import)])
 (include_expression [(string) @import (encapsed_string) @import (binary_expression right: (string) @import)])
 (include_once_expression [(string) @import (encapsed_string) @import (binary_expression right: (string) @import)])]
