(comment) @comment
; A string that stands alone does nothing but document, wherever it is.
(expression_statement . [(string) (concatenated_string)] .) @comment
(expression_statement . (parenthesized_expression . [(string) (concatenated_string)]) .) @comment
(string) @string
(decorator) @attribute

(function_definition name: (_) @name body: (_) @body) @function
(class_definition
  name: (_) @name
  superclasses: (argument_list [(identifier) (attribute) (subscript)] @base)?) @class
(type_alias_statement left: (_) @name) @type
(assignment left: (identifier) @_name right: (_ (string) @reexport) (#eq? @_name "__all__"))
(assignment left: (identifier) @name right: (_)? @body) @variable
(assignment left: (pattern_list (identifier) @name)) @variable

(import_statement name: [(dotted_name) @import (aliased_import name: (_) @import)])
(import_from_statement
  module_name: (_) @import
  name: [(dotted_name) @member (aliased_import name: (_) @member)]?)
