//! What the languages' own containers and wrappers hand on. All else that a library returns is unknown.

use std::rc::Rc;

use super::value::Value;
use crate::source::names::model::{CLASS, LIST, Step, TUPLE};

pub const PRIMITIVE: &str = "primitive";
/// A library's type of which nothing more is known.
const OPAQUE: &str = "Opaque";
/// A function of one argument.
const CONSUMER: &str = "Consumer";

/// Types that may hold anything.
const TOP: &str = "Any any Object object dynamic error unknown";
/// Types that have the members of their first argument.
const TRANSPARENT: &str = "Annotated Arc Awaited Box ClassVar Cow Final LazyCell LazyLock ManuallyDrop MutexGuard \
    NonNull NonNullable Omit Optional Partial Pick Pin Rc Readonly Ref RefMut Required RwLockReadGuard RwLockWriteGuard";
const AWAITABLE: &str = "Awaitable Coroutine Future Promise PromiseLike Task ValueTask";
const SEQUENCES: &str = "Array ArrayDeque ArrayList AsyncGenerator AsyncIterable AsyncIterator BTreeSet Collection Deque \
    Flow FrozenSet Generator HashSet IAsyncEnumerable ICollection IEnumerable IList IQueryable IReadOnlyCollection \
    IReadOnlyList ISet IntoIterator Iterable IterableIterator Iterator LinkedHashSet LinkedList List MutableList \
    MutableSequence MutableSet Queue ReadonlyArray Sequence Set Stack Stream TreeSet Vec VecDeque deque frozenset list set";
/// Types that hold at most one value.
const CELLS: &str = "AtomicReference Cell ContextVar Lazy Mutex Nullable OnceCell OnceLock Option Poll RefCell \
    Result RwLock Supplier ThreadLocal UnsafeCell Weak WeakRef WeakReference";
const MAPS: &str = "BTreeMap ConcurrentDictionary ConcurrentHashMap ConcurrentMap Dictionary HashMap IDictionary \
    IReadOnlyDictionary LinkedHashMap Map MutableMap ReadonlyMap Record TreeMap WeakMap";
/// A loop over one of these gives its keys.
const PYTHON_MAPS: &str = "DefaultDict Dict Mapping MutableMapping OrderedDict defaultdict dict";
const PAIRS: &str = "Entry KeyValuePair Pair Tuple tuple";
/// Their arguments are the types of their parameters, and then that of any result.
const FUNCTIONS: &str = "Action BiConsumer BiFunction Callable Consumer Func Function Predicate";
/// Bases that give a class no members.
const MARKERS: &str = "ABC Generic Protocol Send Serializable Sized Sync Unpin";

const GIVE_ELEMENT: &str = "ElementAt Find First FirstAsync FirstOrDefault FirstOrDefaultAsync Last LastOrDefault Single \
    SingleAsync SingleOrDefault SingleOrDefaultAsync at back computeIfAbsent find first firstOrNull front get getFirst \
    getLast getOrDefault getOrNull getOrPut get_mut last lastOrNull next peek poll pop pop_back pop_front remove \
    setdefault shift single";
const GIVE_CONTENT: &str = "Result Value borrow borrow_mut deref expect get get_mut get_or_init get_or_insert_with \
    into_inner lock orElse orElseGet orElseThrow read unwrap unwrap_or unwrap_or_default unwrap_or_else value write";
const GIVE_SAME: &str = "AsEnumerable ConfigureAwait Distinct OrderBy OrderByDescending Skip Take ToArray ToList \
    ToListAsync Where asSequence as_deref as_mut as_ref as_slice catch chain clone cloned collect concat context copied \
    copy distinct drain filter finally into_iter iter iter_mut iterator map_err ok ok_or ok_or_else peekable rev \
    reverse reversed skip slice sort sorted sortedBy stream take toList toMutableList toSet to_vec upgrade with_context";
const TAKE_ELEMENT: &str = "All Any Count Find First FirstOrDefault ForEach OrderBy OrderByDescending Select SelectMany \
    Single SingleOrDefault Sum Where all and_then any anyMatch count every filter filter_map find findIndex find_map \
    first firstOrNull flatMap flat_map forEach for_each ifPresent is_some_and map mapNotNull none position retain some \
    sortedBy sumOf then";

fn is_in(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == name)
}

/// The table's own copy of a name.
pub fn known(name: &str) -> &'static str {
    let lists = [TOP, TRANSPARENT, AWAITABLE, SEQUENCES, CELLS, MAPS, PYTHON_MAPS, PAIRS, FUNCTIONS, MARKERS];
    lists
        .iter()
        .flat_map(|list| list.split_ascii_whitespace())
        .find(|listed| *listed == name)
        .unwrap_or(OPAQUE)
}

pub fn is_known(name: &str) -> bool {
    known(name) != OPAQUE || ["Ok", "Some"].contains(&name)
}

pub fn is_marker(name: &str) -> bool {
    is_in(MARKERS, name)
}

/// Whether a value of this type has no members but its own.
pub fn is_closed(name: &str) -> bool {
    name == PRIMITIVE || is_known(name)
}

/// What a generic type of a library makes of its arguments.
pub enum GenericRole {
    Union,
    Same,
    Step(Step),
    Holder,
}

pub fn reading(name: &str) -> GenericRole {
    match name {
        "Union" => GenericRole::Union,
        "Type" | "type" => GenericRole::Step(Step::Class),
        "InstanceType" => GenericRole::Step(Step::Instance),
        "ReturnType" => GenericRole::Step(Step::Result),
        _ => {
            if is_in(TRANSPARENT, name) {
                GenericRole::Same
            } else {
                GenericRole::Holder
            }
        }
    }
}

pub fn instance(name: &str) -> Value<'_> {
    if is_in(TOP, name) || is_in(TRANSPARENT, name) {
        Value::Unknown
    } else {
        Value::Library(name, Rc::default())
    }
}

/// `Arc::new` and `Mutex::new` are known by their types.
pub fn member_of_type<'r>(owner: &'r str, name: &'r str) -> Value<'r> {
    let is_wrapping =
        ["new", "pin", "clone", "from"].contains(&name) && (is_in(TRANSPARENT, owner) || is_in(CELLS, owner));
    Value::Outside(if is_wrapping { owner } else { name })
}

pub fn function<'r>(name: &'r str, first: impl FnOnce() -> Value<'r>) -> Value<'r> {
    if is_in(TRANSPARENT, name)
        || is_in("list sorted reversed iter copy deepcopy requireNonNull checkNotNull requireNotNull", name)
    {
        first()
    } else if is_in(CELLS, name) || ["Ok", "Some"].contains(&name) {
        Value::Library(if is_in(CELLS, name) { name } else { "Option" }, [first()].into())
    } else if ["listOf", "mutableListOf", "setOf", "arrayOf"].contains(&name) {
        Value::Library(LIST, [first()].into())
    } else if name == "enumerate" {
        Value::Library(LIST, [pair(Value::Unknown, element(&first()))].into())
    } else if is_known(name) {
        instance(name)
    } else {
        Value::Unknown
    }
}

fn pair<'r>(first: Value<'r>, second: Value<'r>) -> Value<'r> {
    Value::Library(TUPLE, [first, second].into())
}

fn element<'r>(of: &Value<'r>) -> Value<'r> {
    if let Value::Library(name, held) = of { step(name, held, Step::Element) } else { Value::Unknown }
}

pub fn step<'r>(name: &'r str, held: &Rc<[Value<'r>]>, step: Step) -> Value<'r> {
    let at = |position: usize| held.get(position).cloned().unwrap_or_default();
    let last = || held.last().cloned().unwrap_or_default();
    let same = || Value::Library(name, held.clone());
    let is_map = is_in(MAPS, name) || is_in(PYTHON_MAPS, name);
    match step {
        Step::Await if name == "Coroutine" => last(),
        Step::Await if is_in(AWAITABLE, name) => at(0),
        Step::Await => same(),
        Step::Enter
            if name.ends_with("Iterator")
                || name.ends_with("Generator")
                || name.ends_with("ContextManager") =>
        {
            at(0)
        }
        Step::Unwrap if ["Option", "Poll", "Result"].contains(&name) => at(0),
        // A lock's guard is reached through a result, which is not kept apart from it.
        Step::Unwrap | Step::Enter => same(),
        Step::Result if name == "Supplier" || is_in("BiFunction Callable Func Function", name) => last(),
        // `new Map<K, V>()` calls a type that has been given its arguments.
        Step::Result if is_known(name) && !is_in(FUNCTIONS, name) => same(),
        Step::Parameter(position) if name == "Callable" => match at(0) {
            Value::Library(TUPLE, parts) => parts.get(position as usize).cloned().unwrap_or_default(),
            _ => Value::Unknown,
        },
        Step::Parameter(position) if is_in(FUNCTIONS, name) => at(position as usize),
        Step::Part(position) if is_in(PAIRS, name) || is_in(CELLS, name) => at(position as usize),
        Step::Key if is_map => at(0),
        Step::Index if is_map => last(),
        Step::Element if is_in(PYTHON_MAPS, name) => at(0),
        Step::Element if is_map => pair(at(0), at(1)),
        Step::Element | Step::Index if is_in(PAIRS, name) => {
            Value::either(held.iter().cloned().chain([Value::Unknown]))
        }
        Step::Element | Step::Index | Step::Part(_) if is_in(SEQUENCES, name) || is_in(CELLS, name) => at(0),
        _ => Value::Unknown,
    }
}

/// A member that is read and not called.
pub fn property<'r>(owner: &Value<'r>, name: &'r str) -> Value<'r> {
    let Value::Library(kind, held) = owner else { return Value::Unknown };
    match name {
        "0" | "first" | "key" | "Key" | "Item1" | "getKey" if is_in(PAIRS, kind) => {
            step(kind, held, Step::Part(0))
        }
        "1" | "second" | "value" | "Value" | "Item2" | "getValue" if is_in(PAIRS, kind) => {
            step(kind, held, Step::Part(1))
        }
        "java" if *kind == CLASS => owner.clone(),
        "values" | "Values" | "values_mut" | "into_values" => {
            Value::Library(LIST, [step(kind, held, Step::Index)].into())
        }
        "items" | "entries" | "entrySet" => {
            Value::Library(LIST, [pair(step(kind, held, Step::Key), step(kind, held, Step::Index))].into())
        }
        "Value" | "value" | "Result" if is_in(CELLS, kind) || is_in(AWAITABLE, kind) => {
            held.first().cloned().unwrap_or_default()
        }
        _ => Value::Unknown,
    }
}

/// `mapped` is what its first argument returns.
pub fn method<'r>(owner: &Value<'r>, name: &'r str, mapped: impl FnOnce() -> Value<'r>) -> Value<'r> {
    let Value::Library(kind, held) = owner else { return Value::Unknown };
    let is_holder = is_known(kind) && !is_in(FUNCTIONS, kind);
    if is_in(CELLS, kind) && is_in(GIVE_CONTENT, name) {
        held.first().cloned().unwrap_or_default()
    } else if is_holder && is_in(GIVE_ELEMENT, name) {
        step(kind, held, Step::Index)
    } else if is_in(GIVE_SAME, name) && is_holder || ["unwrap", "expect", "clone"].contains(&name) {
        owner.clone()
    } else if is_holder && ["map", "Select", "then"].contains(&name) {
        Value::Library(kind, [mapped()].into())
    } else if name == "enumerate" {
        Value::Library(LIST, [pair(Value::Unknown, element(owner))].into())
    } else {
        property(owner, name)
    }
}

/// The function that a method such as `map` takes.
pub fn callback<'r>(owner: &Value<'r>, name: &str) -> Value<'r> {
    let Value::Library(kind, held) = owner else { return Value::Unknown };
    let given = if is_in(AWAITABLE, kind) { step(kind, held, Step::Await) } else { element(owner) };
    let is_plain = is_in(TAKE_ELEMENT, name) && !is_in(MAPS, kind);
    if is_plain { Value::Library(CONSUMER, [given].into()) } else { Value::Unknown }
}

/// Whether a method that the type does not declare gives the value itself. Rust derives some of these, and
/// an option's element is taken for the option where a library's method returns one.
pub fn hands_on(name: &str) -> bool {
    is_in(
        "as_mut as_ref borrow borrow_mut clone cloned copied copy expect get_mut ok_or ok_or_else orElseThrow to_owned unwrap",
        name,
    )
}

pub fn is_built_in_of_go(name: &str) -> bool {
    is_in(
        "any bool byte clear comparable float32 float64 int int8 int16 int32 int64 max min rune string uint uint8 \
         uint16 uint32 uint64 uintptr",
        name,
    )
}
