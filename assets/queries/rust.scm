[(line_comment) (block_comment)] @comment
[(string_literal) (raw_string_literal)] @string
(attribute_item (attribute . (identifier) @_name value: (_)) (#eq? @_name "doc")) @comment
(inner_attribute_item (attribute . (identifier) @_name value: (_)) (#eq? @_name "doc")) @comment
(token_tree "[" . (identifier) @_name . [(string_literal) (raw_string_literal)] @comment (#eq? @_name "doc"))
(attribute_item) @attribute

(function_item name: (_) @name body: (_) @body) @function
(function_signature_item name: (_) @name) @function
(struct_item name: (_) @name) @struct
(union_item name: (_) @name) @struct
(enum_item name: (_) @name) @enum
(trait_item name: (_) @name) @trait
(type_item name: (_) @name) @type
(associated_type name: (_) @name) @type
(const_item name: (_) @name value: (_)? @body) @constant
(static_item name: (_) @name value: (_)? @body) @constant
(mod_item name: (_) @name) @module
(macro_definition name: (_) @name (macro_rule right: (_) @body)?) @macro
(field_declaration name: (_) @name) @field
(enum_variant name: (_) @name) @variant
(impl_item trait: (_)? @base @export type: (_) @owner) @extension
(closure_expression) @scope

(macro_invocation (token_tree) @items)

(use_declaration (visibility_modifier) argument: (_) @reexport)
(use_declaration argument: (_) @import)
(extern_crate_declaration (visibility_modifier) name: (_) @reexport)
(extern_crate_declaration name: (_) @import)
