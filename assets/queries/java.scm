[(line_comment) (block_comment)] @comment
(string_literal) @string

(class_declaration
  name: (_) @name
  superclass: (superclass (_) @base)?
  interfaces: (super_interfaces (type_list (_) @base))?) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name (extends_interfaces (type_list (_) @base))?) @interface
(annotation_type_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(enum_constant name: (_) @name) @variant
(method_declaration name: (_) @name body: (_)? @body) @method
(constructor_declaration name: (_) @name body: (_) @body) @method
(annotation_type_element_declaration name: (_) @name) @method
[(field_declaration declarator: (variable_declarator name: (_) @name value: (_)? @body))
 (constant_declaration declarator: (variable_declarator name: (_) @name value: (_)? @body))] @field
[(lambda_expression) (static_initializer) (object_creation_expression (class_body))] @scope

(import_declaration [(scoped_identifier) (identifier)] @import)
