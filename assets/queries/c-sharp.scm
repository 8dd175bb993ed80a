[(comment) (documentation_comment) (preproc_region) (preproc_endregion)] @comment
(preproc_arg) @opaque
[(string_literal) (verbatim_string_literal) (raw_string_literal) (interpolated_string_expression)] @string

[(class_declaration name: (_) @name (base_list (_) @base)?)
 (record_declaration name: (_) @name (base_list (_) @base)?)] @class
(struct_declaration name: (_) @name (base_list (_) @base)?) @struct
(interface_declaration name: (_) @name (base_list (_) @base)?) @interface
(enum_declaration name: (_) @name) @enum
(enum_member_declaration name: (_) @name) @variant
(delegate_declaration name: (_) @name) @type
[(method_declaration name: (_) @name body: (_)? @body)
 (constructor_declaration name: (_) @name body: (_)? @body)] @method
(local_function_statement name: (_) @name body: (_)? @body) @function
[(property_declaration name: (_) @name)
 (event_declaration name: (_) @name)
 (field_declaration (variable_declaration (variable_declarator name: (_) @name)))
 (event_field_declaration (variable_declaration (variable_declarator name: (_) @name)))] @field
[(lambda_expression) (accessor_declaration body: (_) @body)] @scope

(using_directive [(qualified_name) (identifier)] @import .)
