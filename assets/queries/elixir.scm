; Everything in Elixir is a call, so declarations are told by the name that is called.

(comment) @comment
(unary_operator
  "@" operand: (call target: (identifier) @_name)
  (#any-of? @_name "doc" "moduledoc" "shortdoc" "typedoc")) @comment @ignore
[(string) (charlist) (sigil)] @string
(unary_operator
  "@" operand: (call target: (identifier) @_name)
  (#any-of? @_name "deprecated" "doc" "impl" "spec" "tag" "typedoc")) @attribute @ignore

(call target: (identifier) @_name (arguments . [(alias) (atom)] @name) (#eq? @_name "defmodule")) @module
(call target: (identifier) @_name (arguments . (alias) @name) (#eq? @_name "defprotocol")) @interface
(call
  target: (identifier) @_name
  (arguments . (alias) @base @export (keywords (pair value: (alias) @owner)))
  (#eq? @_name "defimpl")) @extension

(call target: (identifier) @_name (#any-of? @_name "defp" "defmacrop" "defguardp" "defnp")) @private
(call
  target: (identifier) @_name
  (arguments
    . [(identifier) @name
       (call target: (identifier) @name)
       (binary_operator left: [(identifier) @name (call target: (identifier) @name)] "when")])
  (do_block)? @body
  (#any-of? @_name "def" "defp" "defdelegate" "defn" "defnp")) @function
(call
  target: (identifier) @_name
  (arguments
    . [(identifier) @name
       (call target: (identifier) @name)
       (binary_operator left: [(identifier) @name (call target: (identifier) @name)] "when")])
  (do_block)? @body
  (#any-of? @_name "defmacro" "defmacrop" "defguard" "defguardp")) @macro
(call
  target: (identifier) @_name
  (arguments [(keywords (pair key: (_) @name)) (list [(atom) @name (keywords (pair key: (_) @name))])])
  (#any-of? @_name "defstruct" "defexception")) @field
; Ecto
(call
  target: (identifier) @_name
  (arguments . (atom) @name)
  (#any-of? @_name "field" "belongs_to" "has_one" "has_many" "embeds_one" "embeds_many")) @field

(unary_operator "@" operand: (call target: (identifier) @_name) (#eq? @_name "typep")) @private
(unary_operator
  "@" operand: (call
    target: (identifier) @_name
    (arguments (binary_operator left: [(identifier) @name (call target: (identifier) @name)] "::")))
  (#any-of? @_name "type" "typep" "opaque")) @type
(unary_operator
  "@" operand: (call
    target: (identifier) @_name
    (arguments
      [(binary_operator left: (call target: (identifier) @name) "::")
       (binary_operator left: (binary_operator left: (call target: (identifier) @name)) "when")]))
  (#any-of? @_name "callback" "macrocallback")) @function
; The attributes that the compiler and ExUnit read are no constants.
(unary_operator
  "@" operand: (call target: (identifier) @_name)
  (#any-of? @_name "after_compile" "after_verify" "before_compile" "behaviour" "callback" "compile" "derive"
    "describetag" "dialyzer" "enforce_keys" "external_resource" "file" "macrocallback" "moduletag" "on_definition"
    "on_load" "opaque" "optional_callbacks" "type" "typep" "vsn")) @ignore
(unary_operator "@" operand: (call)) @private
(unary_operator "@" operand: (call target: (identifier) @name (arguments) @body)) @constant

(call
  target: (identifier) @_name
  (arguments . (string) @name)
  (do_block) @body
  (#any-of? @_name "describe" "property" "test")) @test

(call
  target: (identifier) @_name
  (arguments . [(alias) (dot left: (alias))] @import)
  (#any-of? @_name "alias" "import" "require" "use"))
