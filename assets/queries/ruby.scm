[(comment) (uninterpreted)] @comment
[(string) (heredoc_content)] @string

(class name: (_) @name superclass: (superclass (_) @base)?) @class
(module name: (_) @name) @module
[(method name: (_) @name body: (_)? @body) (singleton_method name: (_) @name body: (_)? @body)] @method
(assignment left: (constant) @name right: (_) @body) @constant
(call
  method: (identifier) @_name
  arguments: (argument_list (simple_symbol) @name)
  (#any-of? @_name "attr_reader" "attr_writer" "attr_accessor" "belongs_to" "has_one" "has_many")) @field
(call
  method: (identifier) @_name
  arguments: (argument_list . (simple_symbol) @name)
  (#any-of? @_name "define_method" "scope" "task")) @method
(call
  method: (identifier) @_name
  arguments: (argument_list . [(string) (constant) (scope_resolution)] @name)
  block: (_ body: (_)? @body)
  (#any-of? @_name "describe" "context" "it" "test" "feature" "scenario")) @test
((identifier) @section (#any-of? @section "private" "protected" "public"))

(call
  method: (identifier) @_name
  arguments: (argument_list (string) @import)
  (#any-of? @_name "require" "require_relative"))
