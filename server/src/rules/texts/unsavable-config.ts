import { removeFrom, setSettings } from '../../edits/settings';
import { booleanOf, get, integerOf, isSet, type Member, memberOf, plain } from '../../syntax/json/nodes';
import { place } from '../../text/span';
import { list } from '../../text/wording';
import type { Draft, Fix, Rule } from '../rule';

/** The settings that only sampling, or only beam search, uses, with the values that count as unset. */
const SAMPLING = { temperature: 1, top_p: 1, top_k: 50, min_p: null, typical_p: 1, epsilon_cutoff: 0, eta_cutoff: 0 };
const BEAMS = { early_stopping: false, length_penalty: 1 };

export const unsavableConfig: Rule = {
  name: 'unsavable-config',
  severity: 'warning',
  when: '`generation_config.json` loads, but `save_pretrained` raises on it, so a run dies at its first checkpoint: `temperature` without `do_sample`, `length_penalty` without beams, or a negative `pad_token_id`.',
  fixes: 'Turn sampling on; remove the settings.',
  check(folder) {
    const file = folder.ofKind('generationConfig');
    const root = file?.facts.root;
    if (!file?.facts.whole || root?.type !== 'object') return [];
    const { name } = file;
    const setIn = (usual: Record<string, unknown>) =>
      Object.entries(usual).flatMap(([key, value]) => {
        const member = memberOf(root, key);
        return member && isSet(member.value) && plain(member.value) !== value ? member : [];
      });
    const pad = memberOf(root, 'pad_token_id');
    const sample = {
      title: 'Set do_sample to true',
      plan: () => ({ edits: setSettings(folder, name, [['do_sample', true]]) }),
    };
    const faults: [Member[], string, Fix[]][] = [
      [booleanOf(get(root, 'do_sample')) ? [] : setIn(SAMPLING), 'set without do_sample', [sample]],
      [(integerOf(get(root, 'num_beams')) ?? 1) === 1 ? setIn(BEAMS) : [], 'set without num_beams', []],
      [pad && (integerOf(pad.value) ?? 0) < 0 ? [pad] : [], 'negative', []],
    ];
    return faults.flatMap(([members, state, others]): Draft[] => {
      const keys = list(
        members.map(({ key }) => key.value),
        8,
      );
      // Removing them leaves generation as it is.
      const fixes = [{ title: `Remove ${keys}`, plan: () => ({ edits: removeFrom(name, root, members) }) }, ...others];
      const message = `${keys} ${members.length > 1 ? 'are' : 'is'} ${state}. The model loads, but save_pretrained raises, so a training run dies at its first checkpoint. ${fixes.map(({ title }, index) => (index ? title.toLowerCase() : title)).join(', or ')}.`;
      return members[0] ? [{ at: place(name, members[0]), message, fixes }] : [];
    });
  },
};
