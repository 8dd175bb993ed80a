(comment) @comment
[(interpreted_string_literal) (raw_string_literal)] @string

(function_declaration name: (_) @name body: (_)? @body) @function
(method_declaration
  receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name
  body: (_)? @body) @method
(method_elem name: (_) @name) @method
(type_spec name: (_) @name type: (struct_type)) @struct
(type_spec name: (_) @name type: (interface_type)) @interface
[(type_spec name: (_) @name) (type_alias name: (_) @name)] @type
(const_spec name: (identifier) @name) @constant
(var_spec name: (identifier) @name value: (_)? @body) @variable
(field_declaration name: (_) @name) @field
(func_literal) @scope

(import_spec path: (_) @import)
