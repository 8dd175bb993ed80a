; Added to ecmascript.scm.

(function_signature name: (_) @name) @function
[(class_declaration name: (_) @name (class_heritage (_ . (_) @base))?)
 (abstract_class_declaration name: (_) @name (class_heritage (_ . (_) @base))?)] @class
(interface_declaration name: (_) @name (extends_type_clause (_) @base)?) @interface
(type_alias_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @enum
(enum_assignment name: (_) @name) @variant
(enum_body name: (_) @name @variant)
[(internal_module name: (_) @name) (module name: (_) @name)] @module
[(method_signature name: (property_identifier) @name)
 (abstract_method_signature name: (property_identifier) @name)] @method
(public_field_definition
  name: (_) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @method
[(public_field_definition name: (_) @name) (property_signature name: (property_identifier) @name)] @field
(ambient_declaration) @export
(import_require_clause source: (_) @import)
