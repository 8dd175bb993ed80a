//! Every language that warlock knows. Adding one is a row here and, for a grammar, a query.

use super::definition::Feature::*;
use super::definition::Role::{Build, Data, Document, Program, Style, Template};
use super::definition::Structure::*;
use super::definition::{DataFormat, Family, Language, row};
use super::dialect::Dialect;
use crate::source::outline::grammar::table as grammar;
use crate::source::outline::lexical::syntax::*;

#[rustfmt::skip]
pub static LANGUAGES: &[Language] = &[
    row("Rust", Program, RUST, Parsed(&grammar::RUST), ".rs !rust-script !cargo !rust")
        .resolved(Dialect::Rust).fenced("rust").with(&[FewBuiltins, NamedImports]),
    row("Python", Program, PYTHON, Parsed(&grammar::PYTHON),
        ".py .pyi .pyw sconstruct sconscript !python !pypy !uv !ipython")
        .resolved(Dialect::Python).fenced("python").family(Family::Python)
        .with(&[FewBuiltins, InnermostFrameLast, NamedImports, Offside]),
    row("TypeScript", Program, JAVASCRIPT, Parsed(&grammar::TYPESCRIPT),
        ".ts .mts .cts !deno !bun !ts-node !tsx !typescript")
        .resolved(Dialect::EcmaScript).fenced("typescript").family(Family::JavaScript).with(&[NamedImports]),
    row("TSX", Program, JAVASCRIPT, Parsed(&grammar::TSX), ".tsx").form_of("TypeScript")
        .resolved(Dialect::EcmaScript).family(Family::JavaScript).with(&[NamedImports]),
    row("JavaScript", Program, JAVASCRIPT, Parsed(&grammar::JAVASCRIPT),
        ".js .jsx .mjs .cjs !node !nodejs !zx !javascript")
        .resolved(Dialect::EcmaScript).fenced("javascript").family(Family::JavaScript).with(&[NamedImports]),
    row("Go", Program, GO, Parsed(&grammar::GO), ".go !gorun")
        .resolved(Dialect::Go).directives(&["//go:", "// +build"]),
    row("Java", Program, JAVA, Parsed(&grammar::JAVA), ".java !java !jbang")
        .resolved(Dialect::Java).family(Family::Jvm).with(&[NamedImports]),
    row("C", Program, C, Parsed(&grammar::C), ".c .h").fenced("c").family(Family::C),
    row("C++", Program, C, Parsed(&grammar::CPP),
        ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .ipp .inl .tpp .cppm .ixx .cu .cuh .ino")
        .fenced("cpp").family(Family::C),
    row("C#", Program, C_SHARP, Parsed(&grammar::C_SHARP), ".cs .csx !dotnet !dotnet-script !c#")
        .resolved(Dialect::CSharp).fenced("csharp"),
    row("Ruby", Program, RUBY, Parsed(&grammar::RUBY),
        ".rb .rake .gemspec .ru .podspec .jbuilder rakefile gemfile podfile vagrantfile fastfile !ruby !jruby")
        .fenced("ruby"),
    row("Kotlin", Program, KOTLIN, Parsed(&grammar::KOTLIN), ".kt .kts !kotlin")
        .resolved(Dialect::Kotlin).fenced("kotlin").family(Family::Jvm).with(&[NamedOnLines]),
    row("Swift", Program, KOTLIN, Parsed(&grammar::SWIFT), ".swift !swift")
        .with(&[NamedOnLines]),
    row("Scala", Program, KOTLIN, Parsed(&grammar::SCALA), ".scala .sc .sbt !scala")
        .fenced("scala").family(Family::Jvm).with(&[NamedOnLines, Offside])
        .tests(&["Spec.scala", "Suite.scala"]),
    row("Dart", Program, KOTLIN, Parsed(&grammar::DART), ".dart !dart")
        .with(&[NamedOnLines]),
    row("PHP", Program, PHP, Parsed(&grammar::PHP), ".php .phtml !php")
        .resolved(Dialect::Php).tests(&["Cest.php"]).with(&[NamedOnLines]),
    row("shell", Program, SHELL, Parsed(&grammar::BASH),
        ".sh .bash .zsh .ksh .bats .bashrc .zshrc !sh !bash !zsh !dash !ksh")
        .tests(&[".bats"]).with(&[NamedOnLines, Scripting]),
    row("Lua", Program, LUA, Parsed(&grammar::LUA), ".lua !lua !luajit").with(&[NamedOnLines]),
    row("Elixir", Program, ELIXIR, Parsed(&grammar::ELIXIR), ".ex .exs !elixir")
        .fenced("elixir").with(&[NamedOnLines]),

    row("notebook", Program, NONE, Notebook, ".ipynb").fenced("json").holding(DataFormat::Notebook),
    row("Vue", Program, XML, Markup, ".vue").family(Family::JavaScript).with(&[HoldsScripts]),
    row("Svelte", Program, XML, Markup, ".svelte").family(Family::JavaScript).with(&[HoldsScripts]),
    row("Astro", Program, XML, Markup, ".astro").family(Family::JavaScript).with(&[HoldsScripts]),
    row("Groovy", Program, BRACES, Keywords, ".groovy !groovy").family(Family::Jvm),
    row("Objective-C", Program, C, Keywords, ".m .mm"),
    row("Luau", Program, LUA, Keywords, ".luau"),
    row("Zig", Program, ZIG, Keywords, ".zig"),
    row("Gleam", Program, GLEAM, Keywords, ".gleam"),
    row("Solidity", Program, BRACES, Keywords, ".sol"),
    row("Verilog", Program, BRACES, Keywords, ".v .sv .svh"),
    row("shader", Program, BRACES, Keywords, ".glsl .hlsl .wgsl .vert .frag .metal .shader"),
    row("Protocol Buffers", Program, BRACES, Keywords, ".proto").structs("message"),
    row("interface definition", Program, HCL, Keywords, ".thrift .fbs .capnp .idl .prisma"),
    row("GraphQL", Program, PYTHON, Keywords, ".graphql .gql"),
    row("Cython", Program, PYTHON, Keywords, ".pyx .pxd").family(Family::Python).with(&[Offside]),
    row("GDScript", Program, PYTHON, Keywords, ".gd").with(&[Offside]),
    row("fish", Program, FISH, Keywords, ".fish !fish").with(&[Scripting]),
    row("Nushell", Program, FISH, Keywords, ".nu !nu").with(&[Scripting]),
    row("PowerShell", Program, POWERSHELL, PowerShell, ".ps1 .psm1 .psd1 !pwsh")
        .with(&[NamedOnLines, Scripting]),
    row("batch", Program, BATCH, Plain, ".bat .cmd").with(&[Scripting]),
    row("Perl", Program, PERL, Keywords, ".pl .pm .t !perl").tests(&[".t"]),
    row("R", Program, R, Keywords, ".r !rscript !r"),
    row("Julia", Program, JULIA, Keywords, ".jl !julia"),
    row("Erlang", Program, ERLANG, Keywords, ".erl .hrl !escript"),
    row("Crystal", Program, RUBY, Keywords, ".cr"),
    row("Nim", Program, NIM, Keywords, ".nim").with(&[Offside]),
    row("CoffeeScript", Program, COFFEE, Keywords, ".coffee").with(&[Offside]),
    row("Tcl", Program, SPACED_HASHES, Keywords, ".tcl !tclsh !expect"),
    row("AWK", Program, HASHES, Keywords, ".awk !awk !gawk"),
    row("Haskell", Program, HASKELL, Keywords, ".hs .purs !runghc !runhaskell").with(&[Offside]),
    row("Elm", Program, HASKELL, Keywords, ".elm").with(&[Offside]),
    row("OCaml", Program, ML, Keywords, ".ml .mli !ocaml"),
    row("F#", Program, ML, Keywords, ".fs .fsi .fsx").with(&[Offside]),
    row("Clojure", Program, LISP, Keywords, ".clj .cljs .cljc !bb"),
    row("Lisp", Program, LISP, Keywords, ".el .lisp .rkt .ss !racket !guile"),
    row("Fortran", Program, FORTRAN, Keywords, ".f .f90 .f95 .f03 .f08"),
    row("Ada", Program, ADA, Keywords, ".adb .ads"),
    row("VHDL", Program, ADA, Keywords, ".vhd .vhdl"),
    row("Pascal", Program, PASCAL, Keywords, ".pas .dpr"),
    row("Visual Basic", Program, BASIC, Keywords, ".vb .vbs .bas"),
    row("Vim script", Program, VIM, Keywords, ".vim .vimrc"),
    row("assembly", Program, ASSEMBLY, Targets, ".s .asm"),
    row("SQL", Program, SQL, Sql, ".sql .psql .ddl").structs("table").with(&[NamedOnLines]),
    row("Terraform", Program, HCL, Keywords, ".tf .hcl").structs("resource"),
    row("Nix", Program, NIX, Sections, ".nix"),

    row("Make", Build, HASHES, Targets, ".mk .mak .am makefile gnumakefile justfile .justfile !make !just")
        .fenced("makefile"),
    row("CMake", Build, CMAKE, Keywords, ".cmake cmakelists.txt"),
    row("Docker", Build, SPACED_HASHES, Plain, ".dockerfile dockerfile containerfile").fenced("dockerfile"),
    row("Gradle", Build, BRACES, Keywords, ".gradle jenkinsfile"),
    row("Starlark", Build, PYTHON, Keywords, ".bzl .bazel .star meson.build tiltfile"),
    row("Autoconf", Build, SPACED_HASHES, Plain, ".ac .m4"),
    row("LuaRocks", Build, LUA, Sections, ".rockspec").fenced("lua"),
    row("Go module", Build, GO, Plain, "go.mod go.work"),
    row("MSBuild", Build, XML, Markup, ".csproj .fsproj .vbproj .vcxproj .props .targets"),

    row("JSON", Data, JSON, Json, ".json .jsonc .json5 .webmanifest .babelrc .eslintrc .prettierrc .swcrc")
        .holding(DataFormat::Json),
    row("YAML", Data, SPACED_HASHES, IndentedKeys, ".yaml .yml .cff .clang-format .clang-tidy")
        .fenced("yaml"),
    row("TOML", Data, TOML, Sections, ".toml pipfile").holding(DataFormat::Toml),
    row("INI", Data, INI, Sections,
        ".ini .cfg .conf .properties .editorconfig .env .service .desktop .tfvars .flake8 .coveragerc .gitmodules"),
    row("XML", Data, XML, Markup, ".xml .xsd .xsl .xslt .svg .plist .resx .xaml .config .nuspec .storyboard")
        .holding(DataFormat::Xml),
    row("list", Data, SPACED_HASHES, Plain,
        ".gitignore .gitattributes .dockerignore codeowners manifest.in requirements.txt requirements-dev.txt constraints.txt robots.txt")
        .holding(DataFormat::List),
    row("gettext", Data, HASHES, Plain, ".po .pot").holding(DataFormat::Translations),
    row("table", Data, NONE, Plain, ".csv .tsv").holding(DataFormat::Table),
    row("tree-sitter query", Data, LISP, Plain, ".scm"),

    row("Markdown", Document, NONE, Markdown, ".md .markdown .mdx .mdc .rmd .qmd").fenced("markdown"),
    row("reStructuredText", Document, NONE, RuledHeadings, ".rst"),
    row("AsciiDoc", Document, ASCIIDOC, RuledHeadings, ".adoc .asciidoc .rdoc"),
    row("text", Document, NONE, RuledHeadings, ".txt .text readme changelog changes news").fenced("text"),
    row("TeX", Document, PERCENT, Plain, ".tex .sty .cls .bib"),

    row("CSS", Style, CSS, Selectors, ".css .scss .sass .less .styl .pcss"),
    row("HTML", Template, HTML, Markup,
        ".html .htm .xhtml .erb .ejs .hbs .mustache .njk .twig .liquid .jinja .jinja2 .j2 .tmpl .gohtml .jsp .cshtml .razor .heex"),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_query_is_valid_here_and_for_tree_sitter() {
        let mut faults = Vec::new();
        for language in LANGUAGES {
            let Parsed(grammar) = language.structure else { continue };
            let ours = grammar.compile().err();
            let theirs = tree_sitter::Query::new(&(grammar.language)(), &grammar.query.concat()).err();
            let found = ours.into_iter().chain(theirs.map(|fault| fault.to_string()));
            faults.extend(found.map(|fault| format!("{}: {fault}", language.name)));
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
    }

    #[test]
    fn no_file_pattern_is_claimed_twice() {
        let mut seen = std::collections::BTreeSet::new();
        for pattern in LANGUAGES.iter().flat_map(|language| language.files.split(' ')) {
            assert!(seen.insert(pattern) && pattern == pattern.to_lowercase(), "{pattern}");
        }
    }
}
