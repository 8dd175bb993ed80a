[(comment) (multiline_comment) (shebang_line)] @comment
[(line_string_literal) (multi_line_string_literal) (raw_string_literal)] @string

(class_declaration "extension" . (_) @owner (inheritance_specifier)? @base) @extension
(class_declaration "struct" . (type_identifier) @name (inheritance_specifier)? @base) @struct
(class_declaration "enum" . (type_identifier) @name) @enum
(class_declaration name: (type_identifier) @name (inheritance_specifier)? @base) @class
(protocol_declaration name: (_) @name (inheritance_specifier)? @base) @interface
[(typealias_declaration "typealias" . (type_identifier) @name)
 (associatedtype_declaration "associatedtype" . (type_identifier) @name)] @type
(enum_entry name: (simple_identifier) @name) @variant

; The grammar calls a result's type a name too, so the operators are spelled out.
[(function_declaration
   name: [(simple_identifier) (custom_operator) (bang)
          "==" "!=" "===" "!==" "<" "<=" ">" ">=" "+" "-" "*" "/" "%" "+=" "-=" "*=" "/=" "%="
          "&" "|" "^" "~" "<<" ">>" "++" "--"] @name
   body: (_)? @body)
 (protocol_function_declaration name: [(simple_identifier) (custom_operator) "==" "<"] @name)] @function
[(init_declaration "init" @name body: (_)? @body)
 (deinit_declaration "deinit" @name body: (_) @body)
 (subscript_declaration "subscript" @name (computed_property) @body)] @method
(macro_declaration (simple_identifier) @name) @macro
[(property_declaration name: (pattern (simple_identifier) @name) computed_value: (_)? @body)
 (protocol_property_declaration name: (pattern (simple_identifier) @name))] @variable
(statements) @scope

; Quick
(call_expression
  . (simple_identifier) @_name
  (call_suffix (value_arguments . (value_argument . (line_string_literal) @name)) (lambda_literal) @body)
  (#any-of? @_name "describe" "context" "it")) @test

(import_declaration (identifier) @import)
