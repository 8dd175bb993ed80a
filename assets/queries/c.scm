; What C and C++ share.

(comment) @comment
(preproc_arg) @opaque
(string_literal) @string

(function_definition
  declarator: (function_declarator
    declarator: (identifier) @_name
    parameters: (parameter_list (_) . (_) @name .))
  body: (_) @body
  (#any-of? @_name "TEST" "TEST_F" "TEST_P" "TYPED_TEST")) @test
(function_definition declarator: (_) @declarator body: (_)? @body) @function
(declaration declarator: [(init_declarator value: (_) @body) (_)] @declarator) @variable
(field_declaration declarator: (_) @declarator) @field
(type_definition type: (struct_specifier body: (_)) declarator: (_) @declarator) @struct
(type_definition type: (enum_specifier body: (_)) declarator: (_) @declarator) @enum
(type_definition declarator: (_) @declarator) @type
[(struct_specifier name: (_) @name body: (_)) (union_specifier name: (_) @name body: (_))] @struct
(enum_specifier name: (_) @name body: (_)) @enum
(enumerator name: (_) @name) @variant
(preproc_function_def name: (_) @name) @macro
; A define without a value is nearly always an include guard.
(preproc_def name: (_) @name value: (_)) @constant

(preproc_include path: (_) @import)
