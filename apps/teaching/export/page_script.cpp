// Marking in a browser. The page gets each exercise's key and the vocabulary as data, and a script that holds
// the twins of the grammars in grade/.
#include <fmt/core.h>

#include "bayesat/teaching/export/export.hpp"
#include "bayesat/teaching/export/sheet_json.hpp"
#include "bayesat/teaching/grade/tokens.hpp"
#include "bayesat/teaching/grade/vocabulary.hpp"

namespace bayesat::teaching {
namespace {

/// The twin of grade/, function by function. An unreadable answer throws its message.
constexpr std::string_view marking_script = R"js(
const fail = message => { throw message; };
const refuse = token => fail(`'${token.toLowerCase()}' is not understood here.`);
const among = (token, choices) => choices.split(' ').includes(token);
const isWord = (token = '') => /^[a-z]/.test(token), isNumber = (token = '') => /^\.?\d/.test(token);
const trimmed = text => text.replace(/^[ \t-\r]+|[ \t-\r]+$/g, '');
const nesting = token => (token === '(') - (token === ')');

function tokenize(text, key) {
  text = signs.reduce((text, [from, to]) => text.split(from).join(to), ` ${text.replace(/[A-Z]/g, c => c.toLowerCase())} `);
  const word = key.form === 'reduction' ? '[a-z][a-z0-9]*' : '[a-z]+';
  const number = /(?:\d+(?:[.,]\d+)?|(?<![.a-z])\.\d+)(?:e[+-]?\d\d?(?!\d))?/.source;
  return text.match(new RegExp(`${word}|${number}|(?!\\\\[a-z]{2})[^ ]`, 'gu')) ?? [];
}
function match(phrase, tokens, at) {
  for (const [i, wanted] of phrase.entries()) {
    if (tokens[at] === '-' && isWord(wanted) && isWord(phrase[i - 1])) ++at;
    const token = tokens[at++];
    if (wanted === 'GROUP' && token === '(') {
      for (let depth = 1; depth; depth += nesting(tokens[at++])) if (at === tokens.length) return 0;
    } else if (token !== wanted && !(wanted === 'NUM' && isNumber(token)) &&
      !(isWord(token) && (wanted === 'WORD' || wanted === 'NAME' && token.length === 1))) return 0;
  }
  return at;
}
const rewritten = (tokens, key) => passes.reduce((tokens, rules) => {
  while (among(tokens.at(-1), '. , ;')) tokens = tokens.slice(0, -1);
  tokens = ['BEGIN', ...tokens, 'END'];
  const result = [], phrases = rules.filter(([topics]) => topics & key.topics)
    .flatMap(([, to, from]) => from.split(' | ').map(phrase => [phrase.split(' '), to]));
  for (let at = 0, end = 0; at < tokens.length; at = end) {
    let best = null;
    for (const [phrase, to] of phrases) {
      const reach = match(phrase, tokens, at);
      if (reach > at && reach >= end) [best, end] = [to, reach];
    }
    if (best) result.push(...best.split(' ').map(word => word.replace(/\$(\d)/g, (_, i) => tokens[at + +i - 1])));
    if (best === null && !among(tokens[end++], 'BEGIN END')) result.push(tokens[at]);
  }
  return result;
}, tokens);
const namesIn = (token, key) => (key.names.includes(token) ? [token] : [...token])
  .map((name, i, all) => key.names.includes(name) && all.indexOf(name) === i ? key.names.indexOf(name) : refuse(token));
const spell = names => String.fromCharCode(...names.map(name => 97 + name));

// A fraction is [numerator, denominator], in lowest terms. No value is null.
function ratio(n, d = 1) {
  let [a, b] = [n, d] = [BigInt(n), BigInt(d)];
  while (b) [a, b] = [b, a % b];
  return d ? (d / a < 0 ? [-n / a, -d / a] : [n / a, d / a]) : null;
}
const fraction = text => text && ratio(...text.split('/'));
const times = (a, b) => a && b && ratio(a[0] * b[0], a[1] * b[1]), over = (a, b) => a && b && ratio(a[0] * b[1], a[1] * b[0]);
const plus = (a, b, sign = 1n) => ratio(a[0] * b[1] + sign * b[0] * a[1], a[1] * b[1]);
const compare = (a, b) => Math.sign(Number(a[0] * b[1] - b[0] * a[1]));
const distance = (a, b) => compare(a, b) < 0 ? plus(b, a, -1n) : plus(a, b, -1n);
const one = ratio(1), ten = ratio(10);
function unitOfDigit(value, digits) {
  let place = one;
  while (compare(place, value) <= 0) place = times(place, ten);
  while (compare(place, times(ten, value)) > 0 && value[0]) place = over(place, ten);
  return over(place, ratio(10n ** BigInt(digits)));
}
function approximation(exact, typed, digits) {
  const error = distance(exact, typed);
  if (compare(error, unitOfDigit(exact, 14)) <= 0) return 'rounded';
  for (let place = unitOfDigit(exact, digits); compare(error, place) < 0; place = over(place, ten)) {
    if (over(typed, place)[1] === 1n)
      return compare(plus(error, error), place) <= 0 ? 'rounded' : compare(exact, typed) > 0 && 'truncated';
  }
}
function calculate(tokens, at, key) {
  let isSymbolic = false, depth = 0;
  const take = token => tokens[at] === token && ++at;
  function sum() {
    let total = product();
    while (total && among(tokens[at], '+ -')) {
      const adds = tokens[at++] === '+', term = product();
      total = term && (adds || isSymbolic || compare(term, total) < 0) ? plus(total, term, adds ? 1n : -1n) : null;
    }
    return total;
  }
  function product() {
    let total = power();
    while (total) {
      if (take('/')) total = over(total, power());
      else if (take('*') || isSymbolic && tokens[at] === 'OTHER') total = times(total, power());
      else break;
    }
    return total;
  }
  function power() {
    let base = atom();
    if (base && take('^')) {
      const isGrouped = take('('), inverts = take('-'), [n, d] = (isGrouped ? sum() : atom()) ?? [];
      if (d !== 1n || isGrouped && !take(')') || n > 99 || n < 0 || (base[0] * base[1]) ** 2n >> 128n) return null;
      base = ratio(base[+!!inverts] ** n, base[+!inverts] ** n);
    }
    return take('%') ? over(base, ratio(100)) : base;
  }
  function atom() {
    const token = tokens[at++];
    if (token === 'THRESHOLD') return fraction(key.threshold);
    if (token === 'OTHER') return (isSymbolic = true) && one;
    if (isNumber(token)) {
      if (/^[^.,]*\d \/ [1-9]\d{0,2}[.,]...$/.test(tokens.slice(Math.max(at - 3, 0), at).join(' '))) return null;
      const [, whole, part, exponent = 0] = token.match(/^(\d*)[.,]?(\d*)(?:e(.*))?$/), shift = BigInt(exponent - part.length);
      return shift < 0 ? ratio(whole + part, 10n ** -shift) : ratio(BigInt(whole + part) * 10n ** shift);
    }
    if (!among(token, '( FRAC') || ++depth > 20) return null;
    let value = token === '(' ? sum() : atom();
    if (token === 'FRAC') value = value && (take('*'), over(value, atom()));
    else if (!take(')')) return null;
    --depth;
    return value;
  }
  return {value: sum(), end: at, isSymbolic};
}
function withoutLabels(tokens, key) {
  const result = [];
  for (let at = 0; at < tokens.length; ++at) {
    const end = among(tokens[at], 'p pr prob') && tokens[at + 1] === '(' ? tokens.indexOf(')', at) : -1, sides = [[], []];
    if (end < 0) { result.push(tokens[at]); continue; }
    let side = 0;
    for (at += 2; at < end; ++at) {
      side |= among(tokens[at], 'or given mid');
      if (tokens[at] === '=') sides[side].push(tokens[at - 1] + tokens[at + 1]);
      if (isWord(tokens[at]) && tokens[at][1] && !among(tokens[at], 'or given mid and not')) result.push(tokens[at]);
    }
    result.push(['|', key.asked].includes(sides.map(findings => findings.sort().join('')).join('|')) ? 'p' : 'OTHER');
  }
  return result;
}
function readChain(tokens, at, key) {
  const chain = {left: [], right: []};
  for (let start = at, afterValue = false; at < tokens.length; ++at) {
    const token = tokens[at], {value, end, isSymbolic} = afterValue ? {} : calculate(tokens, at, key);
    if (among(token, '< > <= >= !=') && !chain.relation && key.threshold) chain.relation = token;
    else if (value) {
      chain.isWorking ||= token === 'OTHER' && end === at + 1;
      const isCount = key.assignments && compare(value, one) >= 0;
      if (!isSymbolic) chain[chain.relation ? 'right' : 'left'].push(isCount ? over(value, ratio(key.assignments)) : value);
      at = end - 1;
    } else if (!among(token, '= ABOUT')) {
      if (!among(token, ', ( )')) refuse(token);
      at += at === start;
      break;
    }
    afterValue = !!value;
  }
  if (key.threshold && !chain.relation && tokens[at - 1] === '=') chain.left.push(fraction(key.threshold));
  return {...chain, end: at};
}
function readQuantity(tokens, key, verdict) {
  const values = [], relations = [], threshold = fraction(key.threshold);
  const isThreshold = side => side.every(value => !compare(value, threshold));
  for (let at = 0; at < tokens.length;) {
    let {left, right, relation, isWorking, end} = readChain(tokens, at, key);
    at = end;
    if (isWorking && !threshold) continue;
    if (isWorking) fail('This is about another probability than the exercise is.');
    if (!isThreshold(right)) {
      if (!left.length || !isThreshold(left)) fail('This compares with another number than the exercise does.');
      [left, relation] = [right, relation.replace(/[<>]/, sign => sign === '<' ? '>' : '<')];
    }
    if (relation) relations.push(relation);
    values.push(...left);
  }
  const digits = !threshold && tokens.includes('ABOUT') ? 1 : 2;
  const value = values.find(exact => values.every(each => !compare(each, exact) || compare(exact, one) < 0 && approximation(exact, each, digits)));
  if (values.length && !value) fail('This gives numbers that are not equal.');
  const fits = order => ((order > 0) === (verdict === 'yes') || value && key.assignments) && (!value || compare(value, threshold) === order) &&
    relations.every(relation => among(relation, ['< <= !=', '<= >=', '> >= !='][order + 1]));
  return !threshold || [-1, 0, 1].some(fits) ? value : fail('The comparison does not fit the rest of the answer.');
}

function takeVerdict(tokens) {
  const said = {};
  let negated = false;
  for (const [i, token] of tokens.entries()) {
    if (among(token, 'YES SEPARATED NO')) said[(token === 'NO') === negated ? 'yes' : 'no'] = true;
    else if (among(token, 'CLOSED SAME OPEN DIFFERENT')) said[among(token, 'OPEN DIFFERENT') === negated ? 'support' : 'refutation'] = true;
    else if (token !== 'GIVEN' && (token !== 'NOT' || negated)) {
      if (negated && !isWord(token)) refuse('not');
      continue;
    }
    [negated, tokens[i]] = [token === 'NOT', ','];
  }
  if (negated) refuse('not');
  if (said.yes && said.no) fail('This says both yes and no.');
  if (said.yes ? said.refutation : said.support && !said.refutation) fail('The reason does not fit a verdict of yes or no.');
  return [said.yes ? 'yes' : said.no ? 'no' : '', said.support];
}
function listMeaning(tokens, key) {
  let names = tokens.filter(token => !among(token, ', ( ) AND LINK ROLE NONE')).flatMap(token => namesIn(token, key));
  if (key.form === 'set') names = [...new Set(names)].sort((a, b) => a - b);
  return spell(names) || (tokens.includes('NONE') ? '-' : '');
}
function graphMeanings(tokens, key, verdict, hasSupport) {
  const hasLinks = tokens.some((token, i) => token === 'LINK' && isWord(tokens[i - 1]) && isWord(tokens[i + 1]));
  const paths = tokens.map((token, i) => {
    if (among(token, ', ( ) AND LINK')) return token === (hasLinks ? 'LINK' : ',') && isWord(tokens[i - 1]) ? '' : ' ';
    if (!key.names.length) return /^[a-z]$/.test(token) ? '' : refuse(token);
    return (hasLinks && isWord(tokens[i - 1]) ? ' ' : '') + spell(namesIn(token, key));
  }).join('').split(' ').filter(run => run[1]).map(run => [run, [...run].reverse().join('')].sort()[0]);
  if (verdict === 'yes' && paths.some(path => path[2]) && !hasSupport) fail('This says yes, but gives a path, as a no would.');
  if (key.form === 'verdict' || verdict === 'yes') return [verdict];
  if (hasSupport) fail('This says no, but calls something closed.');
  if (!paths.length && tokens.some(token => isWord(token))) fail('Write the whole path, as in P - Q - R.');
  return paths.length ? paths.map(path => 'no ' + path) : [verdict];
}
function valvesMeaning(tokens, key) {
  const isLabel = token => among(token, 'SEQUENTIAL DIVERGENT CONVERGENT OPEN CLOSED');
  tokens = tokens.filter(token => !among(token, ', ( ) AND LINK'));
  const pathState = tokens.length > 2 && tokens.at(-2) === 'PATH' && tokens.splice(-2)[1];
  if (!tokens.length) return '';
  const namesFollow = isLabel(tokens[0]) && !isLabel(tokens.at(-1)), groups = [], found = [0, 1].map(() => key.names.map(() => '?'));
  if (isLabel(tokens[0]) && !namesFollow) tokens.unshift('ALL');
  for (const [i, token] of tokens.entries()) {
    if (!i || isLabel(token) === namesFollow && isLabel(tokens[i - 1]) !== namesFollow) groups.push([[], [], []]);
    if (isLabel(token)) groups.at(-1)[1 + among(token, 'OPEN CLOSED')].push(token[0]);
    else groups.at(-1)[0].push(...token === 'ALL' ? key.names.keys() : namesIn(token, key));
  }
  for (const [names, ...parts] of groups) {
    const most = Math.max(...parts.map(labels => labels.length));
    for (const [part, labels] of parts.entries()) {
      if (!most || most > 1 && most !== names.length || labels.length % most) fail('It is not clear which words go with which valve.');
      for (const [i, name] of labels.length ? names.entries() : []) {
        if (!['?', labels[i % most]].includes(found[part][name])) fail('This says two things of one valve.');
        found[part][name] = labels[i % most];
      }
    }
  }
  if (pathState && pathState !== (found[1].includes('C') ? 'CLOSED' : 'OPEN')) fail('What this says of the path does not fit its valves.');
  const all = found[0].join('') + found[1].join('').replace(/^\?+$/, '');
  return all.includes('?') ? fail('This leaves out a valve, or its type or state.') : all;
}

function readDefinitions(text, key) {
  const [before, ...parts] = ` ${rewritten(tokenize(text, key), key).join(' ')} `.split(/(?<= )([a-z]\w*) =(?= )/), gates = new Map();
  if (/[^ ,;]/.test(before)) fail('Write each vertex as NAME = PARENT | PARENT, or with & for AND.');
  while (parts.length) {
    const [name, typed] = parts.splice(0, 2), body = typed.replace(/[ ,;]*$/, '').split(' ').slice(1), inputs = [];
    const bad = () => fail(`The definition of '${name}' is not one OR or one AND of parents, which may be negated.`);
    const isPrefix = among(body[0], 'OR AND') && body[1] === '(';
    let connective = isPrefix && body.shift(), negated = false, afterParent = false;
    for (let token of body) {
      if (!negated && among(token, '( )')) continue;
      if (afterParent) {
        token = token === 'v' ? 'OR' : isPrefix && token === ',' ? connective : token;
        if (!among(token, 'OR AND') || token !== (connective ||= token)) bad();
      } else if (token === 'NOT') { negated = !negated; continue; }
      else inputs.push([isWord(token) ? token : bad(), negated]);
      [afterParent, negated] = [!afterParent, false];
    }
    if (!afterParent) bad();
    if (gates.has(name)) fail(`'${name}' is defined twice.`);
    gates.set(name, {isOr: connective === 'OR', inputs});
  }
  return gates;
}
function truthTable(text, key) {
  const own = readDefinitions(text, key), standing = readDefinitions(key.given, key), gates = new Map([...standing, ...own]);
  if (!own.size) fail('This defines no vertex.');
  for (const [name, gate] of own) {
    if (key.most_parents && gate.inputs.length > key.most_parents) fail(`'${name}' has more than ${key.most_parents} parents.`);
    if (key.names.includes(name)) fail(`'${name}' is a root, and stays a fair coin.`);
  }
  const rows = [...Array(1 << key.names.length).keys()], parents = new Set();
  const columns = new Map(key.names.map((name, i) => [name, rows.map(row => row >> i & 1)]));
  function columnOf(name) {
    if (columns.get(name)) return columns.get(name);
    if (columns.has(name) || !gates.has(name)) fail(`'${name}' is not defined, or the definitions go round in a circle.`);
    columns.set(name, null);
    const {isOr, inputs} = gates.get(name);
    for (const [parent] of inputs) parents.add(parent), columnOf(parent);
    return columns.set(name, rows.map(row => +inputs[isOr ? 'some' : 'every'](([parent, not]) => columns.get(parent)[row] ^ not))).get(name);
  }
  for (const name of gates.keys()) columnOf(name);
  const unused = [...own.keys()].filter(name => !parents.has(name) && !standing.has(name));
  if (gates.has('formula') && !(standing.size && unused.length)) return columns.get('formula').join('');
  if (standing.size || unused.length !== 1) fail("It is not clear which vertex is the output, 'formula'.");
  return columns.get(unused[0]).join('');
}
function readAnswer(text, key) {
  if (key.form === 'reduction') return {meanings: [truthTable(text, key)]};
  const has = topic => key.topics & topics[topic], typed = tokenize(text, key);
  const tokens = rewritten(has('numbers') ? withoutLabels(typed, key) : typed, key);
  const [verdict, hasSupport] = has('verdicts') ? takeVerdict(tokens) : [''];
  if (has('verdicts') && !verdict && key.form !== 'path') fail('This says neither yes nor no.');
  let meanings, body, number;
  if (has('numbers')) {
    number = readQuantity(tokens, key, verdict);
    if (number && key.form === 'number') {
      if ((key.assignments || /^\d+$/.test(key.answer)) && times(number, ratio(key.assignments || 1))[1] > 1) fail('This is no whole number.');
      body = number.join('/').replace(/\/1$/, '');
    }
  } else if (has('graph_reasons')) meanings = graphMeanings(tokens, key, verdict, hasSupport);
  else body = (key.form === 'valves' ? valvesMeaning : listMeaning)(tokens, key);
  meanings ??= [[verdict, body].filter(Boolean).join(' ')];
  if (!meanings[0]) fail('This gives no answer of the form that is asked for.');
  const isProse = token => isWord(token) && token[1] && !among(token, 'yes no and none') && !tokens.includes(token);
  return {meanings, number, isLoose: among(key.form, 'path set sequence') && typed.some(isProse)};
}

function readStatements(text, key) {
  const tokens = rewritten(tokenize(text, key), key), statements = [], isSign = token => among(token, '( ) , ; AND NONE');
  for (let at = 0; at < tokens.length; ++at) {
    if (tokens[at] !== 'i' || tokens[at + 1] !== '(') {
      if (!isNumber(tokens[at]) && !isSign(tokens[at])) refuse(tokens[at]);
      continue;
    }
    const by = {',': [0], ';': [0]};
    for (let depth = (++at, 1); depth;) {
      const token = tokens[++at] ?? fail('A parenthesis is not closed.');
      depth += nesting(token);
      if (depth === 1 && among(token, ', ;')) by[token].push(0);
      for (const name of isSign(token) ? [] : namesIn(token, key)) for (const sets of Object.values(by)) sets[sets.length - 1] |= 1 << name;
    }
    const sets = by[by[';'].length > 1 ? ';' : ','], [x, z, y] = sets;
    if (sets.length !== 3 || x & z || (x | z) & y)
      fail('I(X, Z, Y) takes three sets that share no variable. Write {A, B} for several, and {} for none.');
    statements.push(sets);
  }
  return statements.length ? statements : fail('Write each step as I(X, Z, Y).');
}
function markDerivation(text, key) {
  const known = readStatements(key.given, key), has = (...sets) => known.some(each => `${each}` === `${sets}`);
  const derive = ([x, z, y]) => has(x, z, y) || (!y || has(y, z, x) || known.some(([a, c, b]) => a === x &&
    (!(y & ~b) && (z === c || z === (c | b & ~y)) || z === c && !(b & ~y) && has(x, z | b, y & ~b)))) && known.push([x, z, y]);
  let steps = readStatements(text, key);
  const failed = steps.findIndex(step => !derive(step));
  if (failed < 0) return has(...readStatements(key.answer, key).pop()) ? ['right', 'Right.'] : ['wrong', 'Each step holds, but none is the goal.'];
  for (let before = 0; before !== steps.length;) [before, steps] = [steps.length, steps.filter(step => !derive(step))];
  return steps.length ? ['wrong', `No one axiom gives your statement ${failed + 1} from what stands before it.`]
    : fail('The steps hold, but not in this order.');
}
function markInexact(typed, key) {
  const exact = fraction(key.wanted);
  if (key.may_round && (approximation(exact, typed, 3) === 'rounded' || approximation(exact, typed, 4))) return ['right', 'Right.'];
  if (compare(distance(exact, typed), unitOfDigit(exact, key.may_round ? 3 : 6)) < 0)
    fail('This is very close, but it is not the exact value or a rounding that is allowed.');
  const isCause = ([outcome, , meant]) => key.may_round && outcome === 'wrong' && meant[0] !== '=' && approximation(fraction(meant), typed, 3);
  return key.marks.find(isCause) ?? ['wrong', compare(exact, one) >= 0 || approximation(exact, typed, 2) !== 'rounded' ? key.otherwise
    : key.may_round ? 'Close, but rounded too far: keep three significant digits.' : 'Close, but rounded: give the exact value.'];
}
const lookUp = (meant, key) => key.marks.find(mark => mark[2] === meant);
function markReadable(text, key) {
  const {meanings, number, isLoose} = readAnswer(text, key), known = lookUp(meanings[0], key);
  if (meanings[1] && meanings.some(each => lookUp(each, key)?.[0] !== 'right')) fail('This names several paths, and not all are open.');
  if (!known && number && key.form === 'number' && !key.verdict_first) return markInexact(number, key);
  if (known?.[0] === 'right') {
    return !number || !key.probability || approximation(fraction(key.probability), number, 3) ? known
      : fail('The verdict is right, but the probability given for it is not.');
  }
  const saysMore = meanings[0].length > key.wanted.length;
  if (key.form === 'valves' && saysMore) fail("This says more than the valves' types.");
  if (isLoose && (!known || key.form === 'set' && saysMore)) fail('It is not clear which of these vertices are the answer.');
  return known ?? ['wrong', key.otherwise];
}
function withMeanings(stored) {
  const key = {...stored, names: stored.names.map(name => name.toLowerCase()), answer: stored.right[0]};
  function meaningOrVerbatim(answer) {
    try {
      return key.form === 'derivation' ? fail() : readAnswer(answer, key).meanings[0];
    } catch {
      return '=' + trimmed(answer);
    }
  }
  key.marks = [['right', 'Right.', key.right], ...key.misconceptions.map(cause => ['wrong', cause.feedback, cause.answers])]
    .flatMap(([outcome, feedback, answers]) => answers.map(answer => [outcome, feedback, meaningOrVerbatim(answer)]));
  return {...key, wanted: key.marks[0][2]};
}
function mark(answer, key) {
  if (new TextEncoder().encode(answer).length > longestAnswer) return ['unreadable', 'This answer is too long.'];
  if (!trimmed(answer)) return ['blank', 'No answer.'];
  try {
    return lookUp('=' + trimmed(answer), key) ?? (key.form === 'derivation' ? markDerivation : markReadable)(answer, key);
  } catch (message) {
    return ['unreadable', `Not marked. ${message}`];
  }
}
document.addEventListener('submit', event => {
  event.preventDefault();
  const form = event.target, output = form.querySelector('output'), sheet = form.closest('article');
  [output.className, output.textContent] = mark(form.answer.value, form.key ??= withMeanings(JSON.parse(form.dataset.key)));
  sheet.querySelector('.score span').textContent = sheet.querySelectorAll('output.right').length;
});
)js";

Json rules_json(std::span<const Rewrite> rules) {
  Json::Array rows;
  for (const auto& [topics, result, phrases] : rules) rows.emplace_back(Json::Array{topics, result, phrases});
  return rows;
}

Json fraction_json(const std::optional<Rational>& value) {
  return value ? Json(value->get_str()) : Json();
}

}  // namespace

Json page_key(const Key& key) {
  Json json = key_json(key);
  json.add("topics", topics_of(key)).add("asked", key.asked).add("assignments", key.assignments);
  return json.add("threshold", fraction_json(key.threshold))
      .add("probability", fraction_json(key.probability));
}

std::string page_script() {
  Json::Array pairs;
  for (const auto& [typed, plain] : signs()) pairs.emplace_back(Json::Array{typed, plain});
  return fmt::format(
      "'use strict';\nconst signs = {};\nconst passes = [{}, {}];\n"
      "const topics = {{numbers: {}, verdicts: {}, graph_reasons: {}}}, longestAnswer = {};{}",
      Json(std::move(pairs)).dump(), rules_json(synonyms()).dump(), rules_json(idioms()).dump(),
      unsigned{topic::numbers}, unsigned{topic::verdicts}, unsigned{topic::graph_reasons}, longest_answer,
      marking_script);
}

}  // namespace bayesat::teaching
