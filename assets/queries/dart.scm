[(comment) (documentation_comment) (script_tag)] @comment
(string_literal) @string

(class_declaration name: (_) @name (superclass (type) @base)? (interfaces (type) @base)?) @class
[(class_declaration (mixin_application_class . (identifier) @name))
 (extension_declaration name: (_) @name)
 (extension_type_declaration name: [(identifier) @name (extension_type_name (identifier) @name)])] @class
(extension_declaration class: (_) @owner) @extension
(mixin_declaration name: (_) @name) @trait
(enum_declaration name: (_) @name) @enum
(enum_entry name: (_) @name) @variant
(type_alias (type_identifier) @name) @type

[(function_declaration (function_signature name: (_) @name) body: (_) @body)
 (local_function_declaration (function_signature name: (_) @name) (function_body) @body)
 (getter_declaration (getter_signature name: (_) @name) body: (_) @body)
 (setter_declaration (setter_signature name: (_) @name) body: (_) @body)
 (external_function_declaration (function_signature name: (_) @name))
 (external_getter_declaration (getter_signature name: (_) @name))
 (external_setter_declaration (setter_signature name: (_) @name))] @function
; A named constructor, such as `Cart.empty()`, goes by its second part.
(member_declaration
  [(declaration (_ "." . (identifier) @name (formal_parameter_list)))
   (method_declaration (method_signature (_ "." . (identifier) @name (formal_parameter_list))) body: (_) @body)]) @method
(member_declaration
  [(declaration [(_ name: (identifier) @name) (operator_signature operator: ["[]" "[]=" "~" (binary_operator)] @name)])
   (method_declaration
     (method_signature [(_ name: (identifier) @name) (operator_signature operator: ["[]" "[]=" "~" (binary_operator)] @name)])
     body: (_) @body)]) @method
[(top_level_variable_declaration
   [(static_final_declaration_list (static_final_declaration name: (_) @name value: (_) @body))
    (initialized_identifier_list (initialized_identifier name: (_) @name))])
 (external_variable_declaration (identifier_list (identifier) @name))
 (member_declaration
   (declaration
     [(static_final_declaration_list (static_final_declaration name: (_) @name value: (_) @body))
      (initialized_identifier_list (initialized_identifier name: (_) @name))
      (identifier_list (identifier) @name)]))] @variable
(function_expression) @scope

(call_expression
  function: (identifier) @_name
  arguments: (arguments . (string_literal) @name (function_expression body: (_) @body))
  (#any-of? @_name "group" "test" "testWidgets")) @test

(uri) @import
(library_export (combinator "show" (identifier) @reexport))
