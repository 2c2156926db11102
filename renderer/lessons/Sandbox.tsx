import { Check, Circle, Lightbulb, RotateCcw, X } from 'lucide-react';
import { useCallback, useEffect, useState, type ReactNode } from 'react';
import { formatNumber } from '../../shared/base/words';
import type { Judgement } from '../../shared/lessons/judge';
import { pipelineOf, shownText, type Challenge, type Lesson } from '../../shared/lessons/lesson';
import type { Pipeline } from '../../shared/model/pipeline';
import { Palette } from '../canvas/Palette';
import { replayHarm } from '../faults/crashing';
import { saveUnderNewName } from '../files/documents';
import { useDocument } from '../state/document';
import { useJob } from '../state/query';
import { isStale, useRun } from '../state/run';
import { goTo } from '../transport/playback';
import { Button } from '../ui/Button';
import { Glossed } from '../ui/Glossed';
import { Segments } from '../ui/Select';
import { Section } from '../ui/Text';
import { COURSE } from './course';
import { noteProgress, progressOf } from './progress';
import { ReadAloud } from './ReadAloud';
import { isStaged, openLesson, stage } from './stage';

/** The lesson's pipeline, free to edit, with a challenge that the engine judges after every edit. */
export function Sandbox({ lesson }: { lesson: Lesson }): ReactNode {
  const [title, setTitle] = useState(lesson.challenges[0]!.title);
  const { challenges } = lesson;
  return (
    <>
      {challenges.length > 1 && (
        <Section>
          <Segments
            label="Challenge"
            options={Object.fromEntries(challenges.map((each) => [each.title, each.title]))}
            value={title}
            onChoose={setTitle}
          />
        </Section>
      )}
      <ChallengeCard
        key={title}
        lesson={lesson}
        challenge={challenges.find((each) => each.title === title)!}
      />
      <Palette />
    </>
  );
}

function ChallengeCard({ lesson, challenge }: { lesson: Lesson; challenge: Challenge }): ReactNode {
  const { title, text, scene, requirements, hint, solution } = challenge;
  const [help, setHelp] = useState<'hint' | 'solution'>();
  /** The document that is the reader's attempt. */
  const [attempt, setAttempt] = useState<number>();
  const opening = useDocument((state) => state.opening);
  const pipeline = useRun((run) => (isStale(run) || opening !== attempt ? undefined : run.shown?.pipeline));
  const { start, cancel, result } = useJob('judge');
  const put = useCallback(
    (work: Pipeline) =>
      void stage(work, { commands: ['inspect-settings'], ...scene }).then(() =>
        setAttempt(isStaged() ? useDocument.getState().opening : undefined),
      ),
    [scene],
  );

  useEffect(
    () => put(progressOf(lesson).work[title] ?? pipelineOf(lesson, scene)),
    [put, lesson, title, scene],
  );
  useEffect(
    () => (pipeline ? start({ lesson: { pipelines: lesson.pipelines }, challenge, pipeline }) : cancel()),
    [start, cancel, lesson, challenge, pipeline],
  );
  useEffect(
    () =>
      useDocument.subscribe((now) =>
        now.opening === attempt && help !== 'solution'
          ? noteProgress(lesson, { work: { ...progressOf(lesson).work, [title]: now.pipeline } })
          : undefined,
      ),
    [attempt, help, lesson, title],
  );
  const passed = result?.every(({ failure }) => !failure) ?? false;
  useEffect(() => {
    if (passed && help !== 'solution')
      noteProgress(lesson, { solved: [...new Set([...progressOf(lesson).solved, title])] });
  }, [passed, help, lesson, title]);

  function reset(): void {
    const given = pipelineOf(lesson, scene);
    noteProgress(lesson, { work: { ...progressOf(lesson).work, [title]: given } });
    cancel();
    setHelp(undefined);
    put(given);
  }
  function showSolution(): void {
    setHelp('solution');
    put(pipelineOf(lesson, solution));
  }
  const next = COURSE[COURSE.indexOf(lesson) + 1];
  return (
    <Section
      title={`Challenge: ${title}`}
      aside={<ReadAloud text={shownText([text, ...requirements.map((each) => each.text)].join(' '))} />}
    >
      <p className="lesson-text">
        <Glossed text={shownText(text)} />
      </p>
      <ul className="lesson-requirements" aria-label="Requirements">
        {(result ?? requirements).map((each) => (
          <RequirementLine key={each.text} judgement={each} judged={result !== undefined} />
        ))}
      </ul>
      {passed && (
        <div className="row lesson-passed" role="status" aria-label="Verdict">
          <b className="grow">
            {help === 'solution'
              ? 'This is one solution. Reset to try your own.'
              : 'Solved: every requirement holds.'}
          </b>
          {next && help !== 'solution' && (
            <Button look="primary" onClick={() => void openLesson(next)}>
              Next lesson
            </Button>
          )}
        </div>
      )}
      {help && (
        <p className="soft">
          <Glossed text={shownText(hint)} />
        </p>
      )}
      <div className="row row-wrap">
        {help ? (
          <Button disabled={help === 'solution'} onClick={showSolution}>
            Show a solution
          </Button>
        ) : (
          <Button icon={Lightbulb} onClick={() => setHelp('hint')}>
            Hint
          </Button>
        )}
        <Button icon={RotateCcw} onClick={reset}>
          Reset
        </Button>
        <Button onClick={() => void saveUnderNewName()}>Save as mine…</Button>
      </div>
    </Section>
  );
}

function RequirementLine({
  judgement: { text, failure },
  judged,
}: {
  judgement: Judgement;
  judged: boolean;
}): ReactNode {
  const show = (): void =>
    failure!.crash
      ? void replayHarm(failure!.crash.sink, failure!.crash.fault, failure!.frame)
      : goTo(failure!.frame);
  return (
    <li>
      {!judged ? (
        <Circle aria-label="Not judged yet" className="faint" />
      ) : failure ? (
        <X aria-label="Not met" className="tone-dropped" />
      ) : (
        <Check aria-label="Met" className="tone-on-time" />
      )}
      <div>
        {shownText(text)}
        {failure && (
          <button type="button" className="pressable small soft" onClick={show}>
            {failure.message}{' '}
            {failure.frame > 0 && (
              <span className="tone-watermark">
                Frame {formatNumber(failure.frame)}
                {failure.crash && ', with that crash'}
              </span>
            )}
          </button>
        )}
      </div>
    </li>
  );
}
