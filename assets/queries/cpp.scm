; Added to c.scm.

(raw_string_literal) @string
(template_parameter_list) @attribute

(class_specifier
  name: (_) @name
  (base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)?
  body: (_)) @class
[(alias_declaration name: (_) @name) (concept_definition name: (_) @name)] @type
(access_specifier) @section
(lambda_expression) @scope
